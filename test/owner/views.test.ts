import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { SECOND } from '../../src/lib/durations.js';
import { startInProcess } from '../support/in-process.js';
import { nodeScript, runToEnd } from '../support/jobs.js';
import { stopClock } from '../support/clock.js';

const site = await startInProcess();
const view = async (path: string) =>
  JSON.stringify(await callAdmin(site.settings, `views/${path}`));

test("a job's page shows its last 60,000 bytes, and says when there are more", async () => {
  const client = await site.connect();
  async function pageOf(bytes: number) {
    const script = nodeScript(`process.stdout.write('AB'.padEnd(${bytes}, 'x'))`);
    return view(`jobs/${(await runToEnd(client, script)).facts.job_id}`);
  }
  expect(await pageOf(60_000)).toMatch(/>60,000 bytes<.*>ABx{59998}</);
  expect(await pageOf(60_001)).toMatch(/>The end of 60,001 bytes<.*>Bx{59999}</);
});

test('the Overview checks health at most every 5 seconds', async () => {
  const report = vi.spyOn(site.core.health, 'report').mockResolvedValue([]);
  const pass = stopClock();
  async function checksAfter(milliseconds: number) {
    pass(milliseconds);
    // The cache reads the clock at most once a millisecond.
    await sleep(2);
    await view('');
    return report.mock.calls.length;
  }
  expect([await checksAfter(0), await checksAfter(5 * SECOND), await checksAfter(1)]).toEqual([
    1, 1, 2,
  ]);
});
