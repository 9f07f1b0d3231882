import type { Call } from '../calls/tool.js';
import { SECOND } from '../lib/durations.js';
import { poll } from '../lib/poll.js';

/** Kept back from the deadline for one last look and the reply. */
const RESERVE_MS = 4 * SECOND;

export function timeLeft(call: Call): number {
  return call.deadline - RESERVE_MS - performance.now();
}

/** Polls for `waitMs`, or for as long as the call has left. */
export function pollInCall<Result>(
  call: Call,
  waitMs: number,
  probe: () => Promise<Result>,
  until: (result: Result) => boolean,
): Promise<Result> {
  const deadline = performance.now() + Math.min(waitMs, timeLeft(call));
  return poll(probe, { until, deadline, intervalMs: 30, maxIntervalMs: 400 });
}
