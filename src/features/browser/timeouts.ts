import { Failure } from '../../lib/failure.js';

/** Milliseconds until a `performance.now()` time. Never 0, which Playwright reads as no limit. */
export function timeUntil(deadline: number): number {
  return Math.max(1, deadline - performance.now());
}

export class PageTimeout extends Failure {}

/** A stuck page answers nothing, and many of Playwright's methods would wait for ever. */
export async function withTimeout<Result>(
  limitMs: number,
  work: Promise<Result>,
  message = 'The page did not answer in time. Try again, or release the tab and open another.',
): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const overdue = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new PageTimeout('timeout', message)), limitMs);
  });
  try {
    return await Promise.race([work, overdue]);
  } finally {
    clearTimeout(timer);
  }
}
