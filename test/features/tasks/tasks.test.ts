import { describe, expect, onTestFinished, test } from 'vitest';
import type { TaskView } from '../../../src/features/tasks/routes.js';
import { startGateway } from '../../support/gateway.js';
import {
  createRepository,
  holdUntil,
  linesOf,
  note,
  SLOW_POLL,
  planTask,
  script,
} from './plans.js';

const gateway = await startGateway({ policy: { rules: { ask: [{ tool: 'delete_path' }] } } });
const client = await gateway.connect();
gateway.write({ 'given.txt': 'alpha' });
const look = { id: 'look', tool: 'workspace_info' };

describe('verdicts', () => {
  test('a task whose criterion fails closes only by force, with the reason on record', async () => {
    const task = await planTask(client, [look], [{ cmd: 'exit 3' }]);
    expect((await task.run()).facts).toMatchObject({ error: 'task_failed', status: 'failed' });
    const refused = await task.run({ op: 'close' });
    expect(refused.facts).toMatchObject({ error: 'task_failed', status: 'failed' });
    expect(refused.body).toMatch(/criterion=1 status=failed[^]*exit_code=3/);

    const forced = await task.run({ op: 'close', force_reason: 'The owner accepts it.' });
    expect(forced.facts.status).toBe('forced');
    expect((await task.show()).body).toContain('not done: The owner accepts it.');
    expect((await task.edit({ goal: 'Another' })).facts.error).toBe('closed');
  });

  test('closing runs the criteria again', async () => {
    const task = await planTask(client, [look], [{ path: 'flaw', absent: true }]);
    expect((await task.run({ op: 'close' })).facts.error).toBe('steps_left');
    expect((await task.run()).facts.status).toBe('ready');
    gateway.write({ flaw: '' });
    expect((await task.run({ op: 'close' })).facts.status).toBe('failed');

    await task.edit({ criteria: [{ path: 'flaw' }] });
    const closed = await task.run({ op: 'close' });
    expect(closed.facts.status).toBe('done');
    expect(closed.body).toContain('criteria were changed after one had failed');
  });

  test('with no check, a step and its task end unverified', async () => {
    const task = await planTask(client, [look]);
    expect((await task.run()).body).toContain('step_id=look tool=workspace_info status=unverified');
    expect((await task.run({ op: 'close' })).facts.status).toBe('unverified');
  });

  const buried = 'const pad = "x\\n".repeat(200000); console.log(pad + "needle\\n" + pad)';
  test.each([
    ['verified', 'process.exit(3)', { exit_code: 3 }],
    ['failed', 'process.exit(3)', undefined],
    ['failed', 'process.exit(3)', { cmd: 'exit 0' }],
    ['verified', buried, { contains: 'needle' }],
    ['failed', buried, { contains: 'needle', absent: true }],
    ['failed', '0', { contains: 'exit_code' }],
    ['verified', '0', { cmd: 'echo hello', contains: 'hello' }],
    ['verified', note('a.txt', 'alpha'), { path: 'a.txt', contains: 'alpha' }],
    ['failed', '0', { path: 'given.txt', contains: 'beta' }],
    ['verified', '0', { path: 'given.txt', contains: 'beta', absent: true }],
    ['failed', '0', { path: '../outside', absent: true }],
    ['verified', '0', { tool: 'read_file', arguments: { path: 'given.txt' }, contains: 'alpha' }],
    ['failed', '0', { tool: 'read_file', arguments: { path: 'no' }, contains: 'x', absent: true }],
  ])('a step ends %s after %s, checked by %j', async (status, code, check) => {
    const task = await planTask(client, [script('s', code, { check })]);
    expect((await task.run()).body).toContain(`step_id=s tool=exec_command status=${status}`);
  });

  test('a background step goes on, and its check is polled', async () => {
    const code = `setTimeout(() => { ${note('up', 'yes')} }, 600); ${holdUntil('down')}`;
    const check = { path: 'up', poll_ms: 30_000 };
    const task = await planTask(client, [script('serve', code, { background: true, check })]);
    expect((await task.run()).facts.status).toBe('ready');
    gateway.write({ down: '' });
  });
});

describe('running and editing', () => {
  test('a step runs once, however often it is started, until it is requeued or edited', async () => {
    const step = script('count', note('count', 'ran'), { check: { exit_code: 0 } });
    const task = await planTask(client, [step, script('bad', 'process.exit(1)')]);
    await Promise.all([task.run(), task.run(), task.run()]);
    await task.edit({ steps: [step] });
    expect((await task.run()).facts).toMatchObject({ status: 'failed', next_step: 'bad' });
    expect(linesOf(gateway, 'count')).toEqual(['ran']);

    const first = script('first', note('count', 'first'));
    await task.edit({ steps: [first], before: 'count', requeue: ['count'], skip: ['bad'] });
    expect((await task.run()).body).toContain('status=verified attempt=2');
    expect(linesOf(gateway, 'count')).toEqual(['ran', 'first', 'ran']);

    await task.edit({ steps: [script('count', '0')] });
    const edited = await task.show({ step_id: 'count' });
    expect(edited.facts).toMatchObject({ status: 'pending', attempt: '3' });
    expect(edited.body).not.toContain('Reply:');
  });

  test('a running task takes new steps, and cancelling ends its job', async () => {
    const task = await planTask(client, [script('long', note('long', 'ran') + holdUntil('never'))]);
    await task.start();
    await expect.poll(() => linesOf(gateway, 'long'), SLOW_POLL).toEqual(['ran']);
    expect((await task.edit({ skip: ['long'] })).facts.error).toBe('in_progress');
    expect((await task.edit({ steps: [look] })).facts.steps).toBe('0/2');

    const cancelled = await task.run({ op: 'cancel' });
    expect(cancelled.facts.status).toBe('cancelled');
    expect(cancelled.body).toMatch(/status=stopped[^]*step_id=look \S+ status=pending/);
    expect(linesOf(gateway, 'long')).toEqual(['ran']);
  });

  test('a step that waits for approval fails if denied, and can be skipped meanwhile', async () => {
    gateway.write({ one: 'kept', two: 'kept' });
    const remove = (path: string) => [{ id: 'remove', tool: 'delete_path', arguments: { path } }];
    const denied = await planTask(client, remove('one'));
    await gateway.cli(['deny', (await denied.run()).facts.approval_id]);
    expect((await denied.run()).body).toContain('error=approval_denied');

    const skipped = await planTask(client, remove('two'));
    const { approval_id } = (await skipped.run()).facts;
    await skipped.edit({ skip: ['remove'] });
    const after = await skipped.run();
    expect([after.facts.status, after.facts.approval_id]).toEqual(['ready', undefined]);
    expect((await gateway.cli(['approve', approval_id])).stderr).toContain('has expired');
    expect([...linesOf(gateway, 'one'), ...linesOf(gateway, 'two')]).toEqual(['kept', 'kept']);
  });

  test('tasks run side by side, with one writer to a worktree', async () => {
    await Promise.all([createRepository(gateway, 'left'), createRepository(gateway, 'right')]);
    const inFolder = (folder: string, name: string, rest = '') =>
      planTask(client, [script('s', note('../order', name) + rest, {}, folder)]);
    const holder = await inFolder('left', 'holder', holdUntil('../release'));
    await holder.start();
    await expect.poll(() => linesOf(gateway, 'order'), SLOW_POLL).toEqual(['holder']);

    const rival = await inFolder('left', 'rival');
    await rival.start();
    expect((await (await inFolder('right', 'beside')).run()).facts.status).toBe('ready');
    expect(await rival.status()).toBe('queued');
    gateway.write({ release: '' });
    expect((await rival.run()).facts.status).toBe('ready');
    expect(linesOf(gateway, 'order')).toEqual(['holder', 'beside', 'rival']);
  });

  test('the owner runs a task from the command line, which exits 1 on failure', async () => {
    const code = 'process.exit(fs.existsSync("mended") ? 0 : 1); // token=sesame-open';
    const task = await planTask(client, [script('test', code, { check: { exit_code: 0 } })]);
    const failed = await gateway.cli(['task', 'run', task.id]);
    expect(failed.exitCode).toBe(1);
    expect(failed.stdout).toContain('step test (exec_command): failed');

    gateway.write({ mended: '' });
    const retried = await gateway.cli(['task', 'run', task.id, '--retry', '--json']);
    const view: TaskView = JSON.parse(String(retried.stdout));
    expect([retried.exitCode, view.status, view.steps[0].attempt]).toEqual([0, 'done', 2]);
    expect(retried.stdout).not.toContain('sesame');
    expect((await gateway.cli(['task'])).stdout).toMatch(new RegExp(`${task.id} +done +1/1`));
  });
});

describe('rights', () => {
  test('cancelling is allowed even in read-only mode', async () => {
    const task = await planTask(client, [look]);
    gateway.setPolicy({ mode: 'read-only' });
    onTestFinished(() => gateway.setPolicy({}));
    expect((await task.run()).facts.error).toBe('read_only_mode');
    expect((await task.run({ op: 'cancel' })).facts.status).toBe('cancelled');
  });

  test("a step beyond the grant's scopes is refused, and other grants see nothing", async () => {
    const task = await planTask(client, [look]);
    const reader = await gateway.connect(['mcp:tasks', 'mcp:read']);
    const refused = await reader.call('task_plan', { goal: 'No', steps: [script('run', '0')] });
    expect(refused.text).toMatch(/insufficient_scope\nStep "run".*mcp:shell/);
    expect((await reader.call('task_status')).text).toBe('open=0');
    expect((await reader.call('task_run', { task_id: task.id })).facts.error).toBe('not_found');
    expect((await client.call('task_status')).body).toContain(`task_id=${task.id} status=planned`);
  });

  test('a scope taken away after planning stops the step', async () => {
    const other = await gateway.connect();
    const task = await planTask(other, [script('run', note('narrowed', 'ran'))]);
    const { grants } = gateway.records();
    grants.narrow(grants.findLive(other.grantId)!, ['mcp:tasks']);
    expect((await gateway.cli(['task', 'run', task.id])).stdout).toContain('insufficient_scope');
    expect(linesOf(gateway, 'narrowed')).toEqual([]);
  });

  test('revoking the grant stops the task', async () => {
    const other = await gateway.connect();
    const first = script('first', note('revoked', 'first') + holdUntil('never'));
    const task = await planTask(other, [first, script('second', note('revoked', 'second'))]);
    await task.start();
    await expect.poll(() => linesOf(gateway, 'revoked'), SLOW_POLL).toEqual(['first']);
    await gateway.cli(['revoke', '--grant', other.grantId]);

    const shown = async () => (await gateway.cli(['task', 'show', task.id])).stdout;
    await expect.poll(shown, SLOW_POLL).toMatch(/is cancelled[^]*was revoked[^]*status=stopped/);
    expect((await gateway.cli(['task', 'run', task.id, '--retry'])).exitCode).toBe(1);
    expect(linesOf(gateway, 'revoked')).toEqual(['first']);
  });
});

const many = (count: number) => Array.from({ length: count }, (_, n) => ({ ...look, id: `s${n}` }));

test.each([
  [{ steps: [{ id: 'a', tool: 'read_fil' }] }, /Step "a".*Did you mean read_file/],
  [{ steps: [look, { id: 'b', tool: 'read_file', arguments: { pth: 'x' } }] }, /Step "b".*pth/],
  [{ steps: [look, look] }, /Step "look": Two steps/],
  [{ steps: [{ id: 'c', tool: 'task_run' }] }, /cannot call task_run/],
  [{ steps: [{ ...look, check: {} }] }, /check of step "look": It checks nothing/],
  [{ steps: [{ ...look, check: { cmd: 'a', path: 'b' } }] }, /only one of cmd and path/],
  [{ steps: [look], criteria: [{ contains: 'x' }] }, /Criterion 1: Give it a cmd/],
  [{ steps: [look], criteria: Array.from({ length: 21 }, () => ({ path: 'x' })) }, /criteria.*20/],
  [{ steps: many(101) }, /steps.*100/],
  [{ steps: [script('big', 'x'.repeat(1_000_001))] }, /over 1000000 characters/],
])('bad plan %# is refused when it is stored', async (plan, problem) => {
  const before = (await client.call('task_status')).facts.open;
  expect((await client.call('task_plan', { goal: 'Bad', ...plan })).text).toMatch(problem);
  expect((await client.call('task_status')).facts.open).toBe(before);
});

test('the longest task reports within one reply, and open tasks are limited', async () => {
  const other = await gateway.connect();
  const task = await planTask(other, many(100));
  const { facts, text } = await task.run();
  expect(facts.steps).toBe('100/100');
  expect(text).not.toContain('characters left out');
  expect((await task.edit({ steps: [look] })).facts.error).toBe('too_many');

  for (let count = 1; count < 100; count++) await planTask(other, [look]);
  expect((await other.call('task_plan', { goal: 'More', steps: [look] })).facts.error).toBe(
    'too_many',
  );
});
