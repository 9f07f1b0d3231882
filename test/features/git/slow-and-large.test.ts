import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Limits } from '../../../src/config/limits.js';
import { committedFiles } from '../../../src/sandbox/git-setup.js';
import { SECOND } from '../../../src/lib/durations.js';
import { createRepository } from '../../support/git.js';
import { startInProcess } from '../../support/in-process.js';
import { stopClock } from '../../support/clock.js';
import { stallAt } from '../../support/stalls.js';

const LIMIT_MS = 2 * SECOND;
const site = await startInProcess();
const { call } = await site.connect();

function repositoryOf(name: string, where = site) {
  const repository = createRepository(where, name, { 'a.txt': 'one\n', '.gitignore': 'dist/\n' });
  repository.git('config', 'user.name', 'Owner');
  repository.git('config', 'user.email', 'owner@example.com');
  /** Every git command in it then hangs, on reading its settings. */
  function stall() {
    repository.git('config', 'include.path', 'slow');
    return stallAt(join(repository.root, '.git', 'slow'));
  }
  return { ...repository, stall };
}

/** Makes a call in which git hangs until this limit runs out, and sees git go. */
async function callPastLimit(limit: keyof Limits, workdir: string, tool: string, input: object) {
  const hurried = await startInProcess({ limits: { [limit]: LIMIT_MS } });
  const client = await hurried.connect();
  const stall = repositoryOf(workdir, hurried).stall();
  const reply = client.call(tool, input);
  await stall.reached();
  await stall.abandoned();
  return reply;
}

test('git_inspect ends git at its time limit, and says what to try', async () => {
  const input = { op: 'status', workdir: 'inspect' };
  const { text } = await callPastLimit('gitInspectMs', 'inspect', 'git_inspect', input);
  expect(text).toMatch(/^error=too_slow\nGit took over 2 seconds.*paths/);
});

test('workspace_info gives git a limited time, and answers without it', async () => {
  const reply = await callPastLimit('gitQuestionMs', 'info', 'workspace_info', { path: 'info' });
  expect(reply.isError).toBe(false);
  expect(reply.body).toMatch(/a\.txt[^]*## Git\nerror=too_slow Git took over 2 seconds/);
});

test('a recursive delete asks if git cannot say in time that its target is ignored', async () => {
  const input = { cmd: 'rm -rf dist', workdir: 'delete' };
  const { facts } = await callPastLimit('gitQuestionMs', 'delete', 'exec_command', input);
  expect(facts.error).toBe('approval_required');
});

test('confinement hides a committed secret if git cannot confirm it in time', async () => {
  // Two repositories, since an answer is remembered.
  const [prompt, slow] = [repositoryOf('secret'), repositoryOf('slow-secret')];
  for (const repository of [prompt, slow]) repository.commit({ '.npmrc': '' });
  // Not by a command, whose sandbox is built in a process of its own.
  const readable = ({ root }: typeof slow, gitMs?: number) =>
    committedFiles([join(root, '.npmrc')], [root], gitMs);
  expect((await readable(prompt)).size).toBe(1);
  const stall = slow.stall();
  const [found] = await Promise.all([readable(slow, LIMIT_MS), stall.reached()]);
  expect(found.size).toBe(0);
});

test('git_change ends git when the call runs out, with its outcome on record as unknown', async () => {
  const hurried = await startInProcess();
  const client = await hurried.connect();
  const repository = repositoryOf('change', hurried);
  await client.call('write_file', { path: 'change/new.txt', content: 'kept' });
  const stall = repository.stall();
  hurried.settings.limits.replyMs = LIMIT_MS;
  const reply = client.call('git_change', { op: 'stage', workdir: 'change', paths: ['.'] });
  await stall.reached();
  expect((await reply).text).toMatch(/^error=timeout\n.*Check the result before repeating/);
  await stall.abandoned();
  await hurried.core.calls.idle();
  const [row] = hurried.journal({ tool: 'git_change' });
  expect(row).toMatchObject({ outcome: 'unknown', detail: expect.stringContaining('timeout') });
  expect(repository.read('new.txt')).toBe('kept');
});

test('a hook that outlasts the call goes on as a job, and its commit lands', async () => {
  const repository = repositoryOf('hook');
  repository.program('hooks/pre-commit', 'until [ -e .git/go ]; do sleep 0.05; done');
  repository.write({ 'a.txt': 'two\n' });
  repository.git('add', '.');
  const pass = stopClock();
  site.core.calls.beforeChange(async () => {
    pass(41 * SECOND);
    return {};
  });
  const { facts } = await call('git_change', { op: 'commit', workdir: 'hook', message: 'Slow' });
  expect(facts.error).toBe('still_running');

  repository.write({ '.git/go': '' });
  expect((await call('read_job', { job_id: facts.job_id })).facts.exit_code).toBe('0');
  expect(repository.git('log', '-1', '--format=%s')).toBe('Slow');
});

test('a line is cut past 2,000 characters, a log past 20 commits, a list past 100 files', async () => {
  const repository = repositoryOf('cuts');
  const inspect = async (op: string) => call('git_inspect', { op, workdir: 'cuts' });
  for (let count = 2; count <= 21; count++) repository.git('commit', '--allow-empty', '-m', 'Next');
  expect((await inspect('log')).facts.next_offset).toBe('20');

  repository.write({ 'a.txt': `${'x'.repeat(1999)}\n${'y'.repeat(2000)}\n` });
  expect((await inspect('diff')).body).toMatch(/^\+x{1999}\n\+y{1999}\[line cut\]$/m);

  repository.write(Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`new/${n}`, ''])));
  const { body } = await call('workspace_info', { path: 'cuts' });
  expect(body.match(/^( M|\?\?) /gm)).toHaveLength(15);
  expect(body.match(/ Owner.*: Next$/gm)).toHaveLength(5);

  const staged = await call('git_change', { op: 'stage', workdir: 'cuts', paths: ['.'] });
  expect(staged.facts.staged).toBe('101');
  expect(staged.body).toMatch(/\[And 1 more.\]$/);
});
