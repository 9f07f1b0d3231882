import { expect, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { createRepository, linesOf } from './plans.js';

const gateway = await startGateway({ ownProcess: true });
const client = await gateway.connect();
const skill = (input: object) => client.call('skill', input);

async function use(name: string, parameters: object = {}) {
  const { facts, text } = await skill({ op: 'use', name, parameters });
  expect(text).toContain('status=planned');
  return client.call('task_run', { task_id: facts.task_id });
}

function planOf(step: object) {
  return { goal: 'A goal', steps: [{ id: 'only', tool: 'exec_command', ...step }] };
}

async function matches(request: string) {
  const { body } = await skill({ op: 'match', request });
  return [...body.matchAll(/^name=(\S+)/gm)].map(([, name]) => name);
}

test('test-then-commit commits only when the tests pass, and keeps its record', async () => {
  const git = await createRepository(gateway, 'app');
  gateway.write({ 'app/a.txt': 'new' });
  const parameters = { workdir: 'app', paths: ['a.txt'], message: 'Add "$(a)" {{test}}' };
  expect(await matches('Please run the TESTS and commit')).toEqual(['test-then-commit']);

  expect((await use('test-then-commit', { ...parameters, test: 'exit 1' })).isError).toBe(true);
  expect(await git('log', '-1', '--format=%s')).toBe('Start');
  const passed = await use('test-then-commit', { ...parameters, test: 'exit 0' });
  expect(passed.facts.status).toBe('ready');
  expect(await git('log', '-1', '--format=%s')).toBe(parameters.message);
  expect((await skill({ op: 'show', name: 'test-then-commit' })).facts.passed).toBe('1/2');
});

test('fix-with-proof patches only after it has seen the test fail', async () => {
  gateway.write({ 'check.js': 'process.exit(1);\n' });
  const patch =
    '*** Begin Patch\n*** Update File: check.js\n@@\n-process.exit(1);\n+process.exit(0);\n*** End Patch';
  const parameters = { failing_test: 'node check.js', test: 'node check.js', patch };
  expect((await use('fix-with-proof', parameters)).facts.status).toBe('ready');
  expect(linesOf(gateway, 'check.js')).toEqual(['process.exit(0);']);
  expect((await use('fix-with-proof', parameters)).facts.next_step).toBe('reproduce');
});

test('matches are ranked by smoothed success rate', async () => {
  for (const name of ['lucky', 'proven', 'untried', 'flaky']) {
    const plan = planOf({ arguments: { cmd: '{{line}}' } });
    const parameters = { line: 'exit 0' };
    await skill({
      op: 'save',
      name,
      description: name,
      triggers: ['deploy site'],
      parameters,
      plan,
    });
  }
  await use('lucky');
  await use('flaky', { line: 'exit 1' });
  for (const line of ['exit 1', 'exit 0', 'exit 0', 'exit 0', 'exit 0'])
    await use('proven', { line });

  await gateway.restart();
  expect(await matches('deploy the site')).toEqual(['proven', 'lucky', 'untried', 'flaky']);
  await skill({ op: 'delete', name: 'Flaky' });
  expect((await skill({ op: 'list' })).body).not.toContain('flaky');
  expect(await matches('water the plants')).toEqual([]);
});

const saving = { op: 'save', name: 'bad', description: 'Bad', parameters: { x: null } };

test.each([
  [{ ...saving, plan: planOf({ arguments: { cmd: 'echo {{x}}' } }) }, /cannot be part of a cmd/],
  [{ ...saving, plan: planOf({ arguments: { cmd: '{{y}}' } }) }, /not among the parameters/],
  [{ ...saving, plan: planOf({ tool: 'nothing' }) }, /Step "only": There is no tool/],
  [{ ...saving, plan: planOf({ arguments: { cmd: 'x'.repeat(18_001) } }) }, /at most 18000/],
  [{ ...saving, name: 'test-then-commit', plan: planOf({ tool: 'read_job' }) }, /built in/],
  [{ op: 'use', name: 'test-then-commit' }, /value for message and paths/],
  [{ op: 'use', name: 'test-then-commit', parameters: { mesage: '' } }, /Did you mean message/],
  [{ op: 'use', name: 'test-then-comit' }, /Did you mean test-then-commit/],
])('bad request %# is explained', async (input, problem) => {
  expect((await skill(input)).text).toMatch(problem);
});

test('values that would make a plan too large are refused before it is built', async () => {
  const argv = ['echo', '{{x}}'.repeat(3000)];
  await skill({ ...saving, name: 'echoes', plan: planOf({ arguments: { argv } }) });
  const reply = await skill({ op: 'use', name: 'echoes', parameters: { x: 'x'.repeat(500_000) } });
  expect(reply.facts.error).toBe('too_large');
});

test('what a step would type reaches the journal through no plan or parameter', async () => {
  const steps = [{ action: 'fill', css: 'input', text: 'typed-words' }];
  const typing = { tool: 'browser_act', arguments: { tab_id: 'tab', steps } };
  const plan = { ...planOf(typing), criteria: [typing] };
  await client.call('task_plan', plan);
  await skill({ ...saving, name: 'typing', plan });
  await skill({ op: 'use', name: 'typing', parameters: { x: 'typed-words' } });
  const journal = JSON.stringify(gateway.journal());
  expect(journal).toContain('browser_act');
  expect(journal).not.toContain('typed-words');
});

test('at most 100 skills are saved', async () => {
  const save = (name: string) => skill({ ...saving, name, plan: planOf({ tool: 'read_job' }) });
  const shipped = 2;
  const saved = Number((await skill({ op: 'list' })).facts.skills) - shipped;
  for (let count = saved; count < 100; count++) await save(`filler-${count}`);
  expect((await save('one-too-many')).facts.error).toBe('too_many');
  expect((await save('filler-99')).isError).toBe(false);
});
