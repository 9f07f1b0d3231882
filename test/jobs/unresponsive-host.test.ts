import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { stopAllJobs } from '../../src/jobs/client-commands.js';
import { connectToHost } from '../../src/jobs/host-connection.js';
import { JobPaths } from '../../src/jobs/paths.js';
import { startHost } from '../../src/jobs/start-host.js';
import * as breakaway from '../../src/os/breakaway.js';
import { SECOND } from '../../src/lib/durations.js';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { stopClock } from '../support/clock.js';

// Under a service manager, a host would be tried twice.
vi.spyOn(breakaway, 'findServiceManager').mockReturnValue(undefined);

function newPaths() {
  const root = temporaryFolder();
  onCleanUp(() => stopAllJobs({ root }));
  return new JobPaths(root);
}

/** A host with one job, which reads nothing. */
async function startDeafJob(answerMs?: number) {
  const paths = newPaths();
  const host = (await connectToHost(paths, await startHost(paths), answerMs))!;
  const argv = ['/bin/sleep', '600'];
  await host.request('start', { id: 'a', grantId: 'g', argv, cwd: '/', env: {}, input: 'pipe' });
  return host;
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

test('the job host has a limited time to answer, and its jobs survive that timeout', async () => {
  const host = await startDeafJob(2 * SECOND);
  process.kill(host.info.pid, 'SIGSTOP');
  const answer = host.request('processes', { id: 'a' }).catch(String);
  await answer.finally(() => process.kill(host.info.pid, 'SIGCONT'));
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
