import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../lib/failure.js';

const POLL_MS = 50;

/** Milliseconds until a `performance.now()` time. Never 0, which Playwright reads as no limit. */
export function timeUntil(deadline: number): number {
  return Math.max(1, deadline - performance.now());
}

/** A stuck page answers nothing, and many of Playwright's methods would wait for ever. */
export async function within<Result>(
  limitMs: number,
  work: Promise<Result>,
  message = 'The page did not answer in time. Try again, or release the tab and open another.',
): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Failure('timeout', message)), limitMs);
  });
  try {
    return await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}

/** Looks until there is something to give, or gives undefined at the deadline. */
export async function poll<Found>(
  deadline: number,
  look: () => Found | undefined | false | Promise<Found | undefined | false>,
): Promise<Found | undefined> {
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() + POLL_MS >= deadline) return undefined;
    await sleep(POLL_MS);
  }
}
