import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished, vi } from 'vitest';

/** As `vi.waitUntil`, which would move a faked date on at each look. */
export async function until(isMet: () => unknown) {
  for (let looks = 0; looks < 6000; looks++) {
    if (isMet()) return true;
    await sleep(5);
  }
  throw new Error(`Still not so: ${String(isMet)}`);
}

/** Stops `performance.now()`, by which deadlines and caches go, and gives a way to move it on. */
export function stopClock() {
  let now = Math.ceil(performance.now());
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => spy.mockRestore());
  return (milliseconds: number) => void (now += milliseconds);
}

/** Sets the date ahead until the test ends. It then stands still. */
export function skipAhead(milliseconds: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + milliseconds });
  onTestFinished(() => void vi.useRealTimers());
}

/**
 * For work that polls until a date, begun under `skipAhead`: it must still poll a millisecond
 * before the limit. The date is left a millisecond past it.
 */
export async function pollPast(limit: number, polls: () => number) {
  async function twoMorePolls() {
    const seen = polls();
    await until(() => polls() >= seen + 2);
  }
  await twoMorePolls();
  skipAhead(limit - 1);
  await twoMorePolls();
  skipAhead(2);
}

/** As `skipAhead(0)`, and makes `performance.now()`, which `poll` reads, follow the date. */
export function freezeClocks() {
  skipAhead(0);
  const now = vi.spyOn(performance, 'now').mockImplementation(() => Date.now());
  onTestFinished(() => now.mockRestore());
}
