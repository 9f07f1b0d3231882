import { expect, test } from 'vitest';
import { isPortOpen } from '../../../src/features/system/conditions.js';
import { startGateway } from '../../support/gateway.js';
import { isAlive, runToEnd, startJob } from '../../support/jobs.js';
import { freePort } from '../../support/loopback.js';

const gateway = await startGateway();
const client = await gateway.connect();
const stop = (job_id: string) => client.call('stop_job', { job_id });
const pidsIn = (output: string) => [...output.matchAll(/pid=(\d+)/g)].map(([, pid]) => pid);

gateway.write({
  'package.json': JSON.stringify({ scripts: { dev: 'node server.cjs' } }),
  'server.cjs': `process.on('SIGTERM', () => console.log('not leaving'));
    require('net').createServer().listen(process.env.PORT, '127.0.0.1', () => console.log('pid=' + process.pid));`,
  'daemon.cjs': `const env = process.argv[2] === 'bare' ? {} : process.env;
    const child = require('child_process').spawn('/bin/sleep', ['600'], { detached: true, stdio: 'ignore', env });
    console.log('pid=' + child.pid);
    if (process.argv[2] !== 'bare') child.unref();`,
});

test('npm run dev is asked to exit, then killed, and its port is free', async () => {
  const port = await freePort();
  const env = { PORT: String(port), npm_config_update_notifier: 'false' };
  const { job_id, output } = await startJob(client, { cmd: 'npm run dev', env }, 'pid=');
  const { facts, body } = await stop(job_id);
  expect(await isPortOpen(port)).toBe(false);
  expect(pidsIn(output).map(isAlive)).toEqual([false]);
  expect(facts.status).toBe('stopped');
  expect(body).toContain('not leaving');
});

test('children that called setsid end too, even orphaned or without an environment', async () => {
  const cmd = 'node daemon.cjs; node daemon.cjs bare';
  const { job_id, output } = await startJob(client, { cmd }, 'pid=.*\\npid=');
  expect(pidsIn(output).map(isAlive)).toEqual([true, true]);
  await stop(job_id);
  expect(pidsIn(output).map(isAlive)).toEqual([false, false]);
});

test('what an ended command left behind runs on until it is stopped', async () => {
  const cmd = 'node daemon.cjs; env -i sleep 600 > /dev/null 2>&1 & echo pid=$!';
  const { facts, body } = await runToEnd(client, { cmd });
  expect(pidsIn(body).map(isAlive)).toEqual([true, true]);
  expect((await stop(facts.job_id)).facts).toMatchObject({ status: 'exited', exit_code: '0' });
  expect(pidsIn(body).map(isAlive)).toEqual([false, false]);
});

test('stopping one job leaves another alone', async () => {
  const input = { cmd: 'echo pid=$$; sleep 600' };
  const [first, second] = [
    await startJob(client, input, 'pid'),
    await startJob(client, input, 'pid'),
  ];
  await stop(first.job_id);
  expect(pidsIn(first.output + second.output).map(isAlive)).toEqual([false, true]);
});

test.each(['read-only', 'ask'])('a job can be stopped in %s mode', async (mode) => {
  gateway.setPolicy({});
  const { job_id } = await startJob(client, { cmd: 'echo up; sleep 600' }, 'up');
  gateway.setPolicy({ mode });
  expect((await stop(job_id)).facts.status).toBe('stopped');
});
