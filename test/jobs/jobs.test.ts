import { existsSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { buildServices } from '../../src/gateway/services.js';
import { JobPaths } from '../../src/jobs/paths.js';
import { DAY } from '../../src/lib/durations.js';
import { onCleanUp } from '../support/cleanup.js';
import { startInProcess } from '../support/in-process.js';
import { createSite } from '../support/site.js';

const site = await createSite();
const core = buildServices(site.settings);
const { jobs } = core;
onCleanUp(() => core.lifecycle.stop());
const { grantId } = await site.grant();
const workdir = core.policy.current().guard.resolve({ path: '.', access: 'write' });
const base = { grantId, workdir };

afterEach(() => vi.useRealTimers());

test('a job under a chosen id takes piped input later, and its id is used once', async () => {
  const request = { ...base, id: 'job_chosen', command: ['cat'], input: 'pipe' as const };
  const job = await jobs.start(request);
  expect(jobs.runningCount()).toBe(1);
  await expect(jobs.start(request)).rejects.toMatchObject({ code: 'already_exists' });
  await jobs.write(job, 'one\n');
  await jobs.write(job, 'two\n', true);
  const ended = await jobs.wait('job_chosen', Infinity);
  expect(jobs.output(ended).log.read(0, 100).bytes.toString()).toBe('one\ntwo\n');
  expect([ended.exitCode, jobs.runningCount()]).toEqual([0, 0]);
});

test('a revoked grant starts nothing', async () => {
  const other = await site.grant();
  core.grants.revoke([other.grantId], 'owner');
  const start = jobs.start({ ...base, grantId: other.grantId, command: ['true'] });
  await expect(start).rejects.toMatchObject({ code: 'revoked' });
});

test('the end of a job prunes at once if the stored output has passed its limit', async () => {
  const small = await startInProcess({ limits: { jobOutputBytes: 250_000 } });
  const client = await small.connect();
  const stored = () =>
    small.core.jobs.list(undefined, 100).map((job) => small.core.jobs.output(job).log.storedBytes);
  for (let count = 1; count <= 7; count++) {
    await client.call('exec_command', { argv: ['head', '-c', '100000', '/dev/zero'] });
    await expect.poll(stored).toEqual(Array(Math.min(count, 2)).fill(100_000));
  }
});

test('ended jobs are deleted after a week, unless they left something running', async () => {
  const old = (await jobs.run({ ...base, command: ['true'] }, Infinity)).job;
  const parent = (await jobs.run({ ...base, command: ['sh', '-c', 'sleep 600 &'] }, Infinity)).job;
  await jobs.prune();
  expect(jobs.find(old.id)).toBeDefined();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 7 * DAY + 1 });
  await jobs.prune();
  expect([jobs.find(old.id), jobs.find(parent.id)?.id]).toEqual([undefined, parent.id]);
  expect(existsSync(new JobPaths(site.home).folder(old.id))).toBe(false);
});
