import { expect, test } from 'vitest';
import { poll } from '../../src/lib/poll.js';

test('gives the first wanted result', async () => {
  let count = 0;
  expect(await poll(() => ++count, { until: (seen) => seen === 3, intervalMs: 1 })).toBe(3);
});

test('probes once after the deadline, and gives that result', async () => {
  let count = 0;
  expect(await poll(() => ++count, { until: () => false, deadline: 0 })).toBe(1);
});

test('an abort ends the wait', async () => {
  await expect(poll(() => false, { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
});
