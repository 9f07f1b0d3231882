import { existsSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { JobStore } from '../../../src/jobs/job-store.js';
import { JobPaths } from '../../../src/jobs/paths.js';
import { HOUR, SECOND } from '../../../src/lib/durations.js';
import * as queries from '../../../src/features/system/query.js';
import { startInProcess } from '../../support/in-process.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { stopClock } from '../../support/clock.js';

const site = await startInProcess();
const { call, grantId } = await site.connect();
const { database } = site.core;
const store = new JobStore(database);
const paths = new JobPaths(site.home);
const prune = () => site.core.jobs.prune();
const errorOf = async (job_id: string) => (await call('read_job', { job_id })).facts.error;

/** Records of ended jobs, oldest first. Running so many would take minutes. */
function addEndedJobs(count: number) {
  onTestFinished(() => void database.run('DELETE FROM jobs'));
  const ids = Array.from({ length: count }, (_, n) => `job_${n}`);
  const job = { grantId, hostId: 'gone', command: 'true', workdir: site.workspace };
  const start = Date.now() - HOUR;
  database.transaction(() => {
    for (const [index, id] of ids.entries()) {
      store.add({ ...job, id, input: 'none', confined: false });
      store.end(id, { status: 'exited', exitCode: 0, endedAt: start + index });
    }
  });
  return ids;
}

test('the 2,001st ended job pushes out the oldest', async () => {
  const [oldest, next] = addEndedJobs(2001);
  await prune();
  expect([await errorOf(oldest), await errorOf(next)]).toEqual(['not_found', undefined]);
});

test('pruning drops the oldest output until a tenth of the 1 GB is free', async () => {
  const [oldest, newest] = addEndedJobs(2);
  function setOutput(id: string, bytes: number) {
    mkdirSync(paths.folder(id), { recursive: true });
    writeFileSync(join(paths.folder(id), '0.log'), '');
    truncateSync(join(paths.folder(id), '0.log'), bytes);
  }
  setOutput(newest, Math.floor(0.9 * 1024 ** 3) - 1);
  setOutput(oldest, 1);
  await prune();
  expect(await errorOf(oldest)).toBeUndefined();
  setOutput(oldest, 2);
  await prune();
  expect(await errorOf(oldest)).toBe('not_found');
  expect([oldest, newest].map((id) => existsSync(paths.folder(id)))).toEqual([false, true]);
});

test('read_job lists 70 jobs, and an older one can still be read', async () => {
  const [oldest] = addEndedJobs(71);
  const { facts, body } = await call('read_job');
  expect(facts.jobs).toBe('70');
  expect(body).toContain('Older jobs are left out. Their ids still work.');
  expect(await errorOf(oldest)).toBeUndefined();
});

test('a wait ends at 40 seconds, however long a time is asked for', async () => {
  let looks = 0;
  const { url } = await serveOnLoopback((_request, response) => response.end(`${looks++}`));
  const pass = stopClock();
  const reply = call('wait_for', { url, text: 'never', yield_time_ms: 40 * SECOND + 1 });
  await vi.waitUntil(() => looks >= 1, 30_000);
  pass(40 * SECOND - 1);
  const seen = looks;
  await vi.waitUntil(() => looks > seen + 1, 30_000);
  pass(1);
  expect((await reply).facts.error).toBe('not_met');
});

test("wait_for searches a page's first 8 MB", async () => {
  // The last piece to arrive is searched whole, so the far text is a few pieces further on.
  const page = `${'near'.padStart(8 * 1024 * 1024)}${'far'.padStart(256 * 1024)}`;
  const { url } = await serveOnLoopback((_request, response) => response.end(page));
  const look = (text: string, more: object) => call('wait_for', { url, text, ...more });
  expect((await look('near', {})).isError).toBe(false);
  expect((await look('far', { gone: true, yield_time_ms: 20 * SECOND })).isError).toBe(false);
});

test('a system_info list has 100 lines, and counts the rest', async () => {
  await Promise.all(Array.from({ length: 101 }, () => serveOnLoopback(() => {})));
  const { facts, body } = await call('system_info', { view: 'ports' });
  expect(body.match(/^port=/gm)).toHaveLength(100);
  expect(body).toContain(`[${Number(facts.ports) - 100} more are left out. Narrow the list`);
});

test('the system_info summary has 10 disks, and counts the rest', async () => {
  const query = vi.spyOn(queries, 'query');
  onTestFinished(() => query.mockRestore());
  async function summaryWith(length: number) {
    const disks = Array.from({ length }, (_, n) => ({ mount: `/${n}`, size: 1, available: 1 }));
    query.mockResolvedValue({ os: {}, memory: {}, batteries: [], disks } as never);
    return (await call('system_info')).body;
  }
  expect(await summaryWith(10)).toMatch(/disk=\/9 .*\nbattery=none$/);
  expect(await summaryWith(11)).toMatch(/disk=\/9 .*\nbattery=none\n\[1 more .*view=disks.\]$/);
});
