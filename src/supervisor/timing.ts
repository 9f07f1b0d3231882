import { setTimeout as sleep } from 'node:timers/promises';
import type { Limits } from '../config/limits.js';
import { SECOND } from '../lib/durations.js';

/** A wait that took this much longer on the wall clock was spent asleep. */
const SLEEP_GAP_MS = 10 * SECOND;

/**
 * Sleeps for the duration, or until the signal aborts. Returns true early if the computer woke
 * from sleep meanwhile, which is inferred from a jump of the clock since no portable event says so.
 */
export async function sleepOrWake(durationMs: number, signal: AbortSignal): Promise<boolean> {
  for (let left = durationMs; left > 0 && !signal.aborted; left -= 2 * SECOND) {
    const step = Math.min(left, 2 * SECOND);
    const before = Date.now();
    await sleep(step, undefined, { signal }).catch(() => {});
    if (Date.now() - before > step + SLEEP_GAP_MS) return true;
  }
  return false;
}

/** Doubles with each failure in a row, up to the cap. The upper half is random. */
export function retryDelay(
  failures: number,
  { firstRetryMs, longestRetryMs }: Pick<Limits, 'firstRetryMs' | 'longestRetryMs'>,
): number {
  const ceiling = Math.min(firstRetryMs * 2 ** (failures - 1), longestRetryMs);
  return ceiling / 2 + (Math.random() * ceiling) / 2;
}
