import { afterEach, expect, test, vi } from 'vitest';
import { DAY, HOUR } from '../../../src/lib/durations.js';
import { startInProcess } from '../../support/in-process.js';
import { linesOf, planTask, storesOf } from './plans.js';

const site = await startInProcess({
  env: { GATEHOUSE_ACCESS_TOKEN_SECONDS: '7200' },
  policy: { rules: { ask: [{ tool: 'delete_path' }] } },
});
const client = await site.connect();
afterEach(() => void vi.useRealTimers());

function skip(ms: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
}

test('an approval that expires stops its task, which asks again when it is run', async () => {
  site.write({ old: 'kept' });
  const task = await planTask(client, [
    { id: 'a', tool: 'delete_path', arguments: { path: 'old' } },
  ]);
  const first = (await task.run()).facts.approval_id;
  skip(HOUR + 1000);
  await expect.poll(task.status).toBe('failed');
  expect((await task.show()).body).toMatch(/An approval expired[^]*status=pending/);
  expect(linesOf(site, 'old')).toEqual(['kept']);

  const second = (await task.run()).facts.approval_id;
  expect(second).not.toBe(first);
  // Not by command, whose own process would be an hour behind.
  site.core.gate.approvals.decide(second, 'approved', 'cli');
  await expect.poll(task.status).toBe('ready');
  expect(linesOf(site, 'old')).toEqual([]);
});

test('a task and its steps are kept for 90 days, unless it is still active', async () => {
  const store = storesOf(site).tasks;
  const steps = [{ id: 'look', tool: 'workspace_info' }];
  const [resting, active] = [await planTask(client, steps), await planTask(client, steps)];
  store.update(active.id, { status: 'waiting' });
  const kept = () => {
    store.prune();
    return [resting, active].map(({ id }) => store.steps(id).length);
  };
  skip(89 * DAY);
  expect(kept()).toEqual([1, 1]);
  skip(2 * DAY);
  expect(kept()).toEqual([0, 1]);
});

test('an ended hand-off is kept for 30 days, and an open one until it ends', () => {
  const { handoffs } = storesOf(site);
  handoffs.submit('open', 'Work');
  handoffs.end(handoffs.submit('ended', 'Work').handoff.id, 'done', 'Report');
  const kept = () => {
    handoffs.prune();
    return handoffs.recent().map(({ requestId }) => requestId);
  };
  skip(29 * DAY);
  expect(kept()).toEqual(['open', 'ended']);
  skip(2 * DAY);
  expect(kept()).toEqual(['open']);
});
