import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stopAllJobs } from '../../src/jobs/client-commands.js';
import { connectToHost } from '../../src/jobs/host-connection.js';
import { JobPaths } from '../../src/jobs/paths.js';
import { startHost } from '../../src/jobs/start-host.js';
import * as breakaway from '../../src/os/breakaway.js';
import { SECOND } from '../../src/lib/durations.js';
import { endTree, MarkedTree } from '../../src/os/process-tree.js';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { startInProcess } from '../support/in-process.js';
import { holdSleeps, holdTimers, stopClock } from '../support/clock.js';

// Under a service manager, a host would be tried twice.
vi.spyOn(breakaway, 'findServiceManager').mockReturnValue(undefined);

function newPaths() {
  const root = temporaryFolder();
  onCleanUp(() => stopAllJobs({ root }));
  return new JobPaths(root);
}

/** A host with one job, which reads nothing. */
async function startDeafJob() {
  const paths = newPaths();
  const host = (await connectToHost(paths, await startHost(paths)))!;
  const argv = ['/bin/sleep', '600'];
  await host.request('start', { id: 'a', grantId: 'g', argv, cwd: '/', env: {}, input: 'pipe' });
  return host;
}

/** It prints a line for each SIGTERM, and stays. */
async function startStubborn() {
  const script = `process.on('SIGTERM', () => console.log('asked')).stdin.resume(); console.log('ready')`;
  const child = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

test('the job host has 20 seconds to start, and its log then says so', async () => {
  const pass = stopClock();
  const prompt = startHost(newPaths());
  pass(20 * SECOND - 1);
  expect(await prompt).toMatch(/^host_/);

  const paths = newPaths();
  const late = startHost(paths);
  pass(20 * SECOND);
  await expect(late).rejects.toThrow(/did not start.*job-host\.txt/);
  const log = readFileSync(join(paths.homeRoot, 'logs', 'job-host.txt'), 'utf8');
  expect(log).toContain('not ready within 20 seconds');
});

test('the job host has 30 seconds to answer, and its jobs survive that timeout', async () => {
  const host = await startDeafJob();
  const timers = holdTimers(30 * SECOND);
  process.kill(host.info.pid, 'SIGSTOP');
  const answer = host.request('processes', { id: 'a' }).catch(String);
  await timers.expire().finally(() => process.kill(host.info.pid, 'SIGCONT'));
  expect(await answer).toMatch(/stopped answering.*read_job/);
  expect(await host.request('processes', { id: 'a' })).toHaveLength(1);
});

test('a job takes no more input once over 16 MB is unread', async () => {
  const host = await startDeafJob();
  const write = (text: string) => host.request('write', { id: 'a', text });
  await write('é'.repeat(8 * 1024 * 1024));
  await write('x');
  await expect(write('x')).rejects.toThrow('not reading its input. Wait, or stop it');
});

test("a job's processes are killed after 3 seconds", async () => {
  const child = await startStubborn();
  const tree = new MarkedTree(() => false);
  tree.setLeader(child.pid);
  const kill = vi.spyOn(tree, 'kill');
  const looks = vi.spyOn(tree, 'members');
  const pass = stopClock();
  const ended = Promise.all([once(child, 'exit'), endTree(tree)]);
  await once(child.stdout, 'data');
  pass(3 * SECOND);
  looks.mockClear();
  await vi.waitUntil(() => looks.mock.calls.length > 1, 30_000);
  expect(kill).not.toHaveBeenCalled();
  pass(1);
  expect((await ended)[0]).toEqual([null, 'SIGKILL']);
});

test('a process that survives a kill for 10 seconds is named', async () => {
  const tree = { members: async () => [4242], askToEnd: vi.fn(), kill: vi.fn() };
  const pass = stopClock();
  const ended = endTree(tree).catch(String);
  await vi.waitUntil(() => tree.askToEnd.mock.calls.length > 0, 30_000);
  pass(13 * SECOND);
  await vi.waitUntil(() => tree.kill.mock.calls.length > 1, 30_000);
  pass(1);
  expect(await ended).toMatch(/Process 4242 could not be ended.*the owner can end it/);
});

test('signal_process waits 3 seconds for the end', async () => {
  const { call } = await (await startInProcess()).connect();
  const child = await startStubborn();
  const pass = stopClock();
  const lastMillisecond = holdSleeps(1);
  const reply = call('signal_process', { pid: child.pid });
  await once(child.stdout, 'data');
  pass(3 * SECOND - 1);
  await lastMillisecond.reached();
  pass(1);
  await lastMillisecond.expire();
  expect((await reply).facts.status).toBe('running');
});
