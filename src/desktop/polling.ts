import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../calls/tool.js';
import { SECOND } from '../lib/durations.js';

/** Kept back from the deadline for one last look and the reply. */
const RESERVE_MS = 4 * SECOND;

export function timeLeft(call: Call): number {
  return call.deadline - RESERVE_MS - performance.now();
}

/** Looks at least once, and gives the last result whether or not it is the wanted one. */
export async function pollUntil<Result>(
  call: Call,
  waitMs: number,
  look: () => Promise<Result>,
  isWanted: (result: Result) => boolean,
): Promise<Result> {
  const until = performance.now() + Math.min(waitMs, timeLeft(call));
  for (let pause = 40; ; pause = Math.min(pause * 1.5, 500)) {
    const result = await look();
    if (isWanted(result) || performance.now() >= until) return result;
    await sleep(pause);
  }
}
