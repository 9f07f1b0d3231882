import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SECOND } from '../../src/lib/durations.js';
import { endTree, MarkedTree } from '../../src/os/process-tree.js';
import { stopClock } from '../support/clock.js';
import { startInProcess } from '../support/in-process.js';

/** It prints a line for each SIGTERM, and stays. */
async function startStubborn() {
  const script = `process.on('SIGTERM', () => console.log('asked')).stdin.resume(); console.log('ready')`;
  const child = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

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

test('signal_process waits a while for the end, and then says that the process runs', async () => {
  const { call } = await (await startInProcess({ limits: { signalWaitMs: 100 } })).connect();
  const [leaving, staying] = [await startStubborn(), await startStubborn()];
  expect((await call('signal_process', { pid: staying.pid })).facts.status).toBe('running');

  // While the clock stands, the wait cannot run out.
  stopClock();
  leaving.stdout.once('data', () => setTimeout(() => leaving.kill('SIGKILL'), 300));
  expect((await call('signal_process', { pid: leaving.pid })).facts.status).toBe('ended');
});
