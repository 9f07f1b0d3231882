import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopAllJobs, stopJobsOfGrants } from '../../src/jobs/client-commands.js';
import { JobPaths } from '../../src/jobs/paths.js';
import { startGateway } from '../support/gateway.js';
import { expectOutput, isAlive, runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

const gateway = await startGateway({ ownProcess: true });
const client = await gateway.connect();
const paths = new JobPaths(gateway.home);

async function startSleeper(caller = client) {
  const { job_id, output } = await startJob(caller, { cmd: 'echo $$; sleep 600' }, '\\d\\n');
  return { job_id, pid: output };
}

test.each(['SIGKILL', 'SIGTERM'] as const)('a job goes on after %s', async (signal) => {
  const cmd = `echo before; while [ ! -e ${signal} ]; do sleep 0.05; done; echo after; exit 5`;
  const input = { cmd, request_id: 'once' };
  const { job_id } = await startJob(client, input, 'before');
  await gateway.restart(signal);
  gateway.write({ [signal]: '' });
  const { facts, body } = await client.call('read_job', { job_id });
  expect([facts.exit_code, body]).toEqual(['5', 'after']);
  const repeat = await client.call('exec_command', { ...input, yield_time_ms: 0 });
  expect(repeat.facts.job_id).toBe(job_id);
});

test.skipIf(lacks('python'))('a Python REPL keeps its variables across kill -9', async () => {
  const { job_id } = await startJob(client, { argv: ['python3', '-q'], tty: true }, '>>>');
  await client.call('write_stdin', { job_id, chars: 'answer = 6 * 7\n' });
  await gateway.restart('SIGKILL');
  await client.call('write_stdin', { job_id, chars: 'answer\n' });
  expect(await expectOutput(client, job_id, '^42$')).toContain('>>> answer\n42');
  await client.call('stop_job', { job_id });
});

test('with no gateway, jobs can be stopped by grant or all at once, and say so later', async () => {
  const other = await gateway.connect();
  const [mine, theirs] = [await startSleeper(), await startSleeper(other)];
  const [host] = paths.allHostInfo();
  await gateway.kill();
  expect(await stopJobsOfGrants(gateway.settings.home, [other.grantId])).toBe(1);
  expect([mine.pid, theirs.pid].map(isAlive)).toEqual([true, false]);
  expect(await stopAllJobs(gateway.settings.home)).toBe(1);
  await expect.poll(() => [mine.pid, host.pid].map(isAlive)).toEqual([false, false]);
  expect([await stopAllJobs(gateway.settings.home), paths.allHostInfo()]).toEqual([0, []]);

  await gateway.start();
  expect((await client.call('read_job', { job_id: mine.job_id })).facts.status).toBe('stopped');
});

test.each([false, true])(
  'when the host dies (gateway too: %s), its job reads interrupted and is not rerun',
  async (isGatewayKilled) => {
    const runs = `runs-${isGatewayKilled}`;
    const input = { cmd: `echo x >> ${runs}; echo $$; sleep 600`, request_id: 'once' };
    const { job_id, output: pid } = await startJob(client, input, '\\d\\n');
    if (isGatewayKilled) await gateway.kill();
    process.kill(paths.allHostInfo()[0].pid, 'SIGKILL');
    if (isGatewayKilled) await gateway.start();

    expect((await client.call('read_job', { job_id })).facts.status).toBe('interrupted');
    expect(isAlive(pid)).toBe(false);
    const repeat = await client.call('exec_command', { ...input, yield_time_ms: 0 });
    expect(repeat.facts).toMatchObject({ job_id, status: 'interrupted' });
    expect(readFileSync(join(gateway.workspace, runs), 'utf8')).toBe('x\n');
    expect((await runToEnd(client, { cmd: 'echo again' })).body).toBe('again');
  },
);

test('after an update, the old host finishes its job and a new one takes new jobs', async () => {
  const { job_id, pid } = await startSleeper();
  const [old] = paths.allHostInfo();
  writeFileSync(paths.hostInfoFile(old.id), JSON.stringify({ ...old, build: 'an earlier commit' }));
  await gateway.restart();
  expect((await runToEnd(client, { cmd: 'echo $GATEHOUSE_JOB' })).body).not.toContain(old.id);
  expect(isAlive(pid)).toBe(true);
  expect((await client.call('stop_job', { job_id })).facts.status).toBe('stopped');
  expect(isAlive(pid)).toBe(false);
});

test('revoking a grant ends its jobs and no others', async () => {
  const other = await gateway.connect();
  const [mine, theirs] = [await startSleeper(), await startSleeper(other)];
  gateway.records().grants.revoke([other.grantId], 'owner');
  await expect.poll(() => isAlive(theirs.pid)).toBe(false);
  expect(isAlive(mine.pid)).toBe(true);
});
