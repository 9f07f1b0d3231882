import { setTimeout as sleep } from 'node:timers/promises';

interface PollOptions<Result> {
  /** Whether a result ends the wait. By default, any truthy one does. */
  until?: (result: Result) => boolean;
  /** When to give up, in `performance.now()` time. By default, never. */
  deadline?: number;
  intervalMs?: number;
  /** The interval doubles after each probe, up to this. By default it stays as it is. */
  maxIntervalMs?: number;
  /** An abort rejects the wait. */
  signal?: AbortSignal;
}

/** Probes at least once, and gives the last result, whether or not it is the wanted one. */
export async function poll<Result>(
  probe: () => Result | Promise<Result>,
  options: PollOptions<Result> = {},
): Promise<Result> {
  const { until = Boolean, deadline = Infinity, intervalMs = 50, signal } = options;
  const { maxIntervalMs = intervalMs } = options;
  for (let pauseMs = intervalMs; ; pauseMs = Math.min(2 * pauseMs, maxIntervalMs)) {
    const result = await probe();
    const leftMs = deadline - performance.now();
    if (until(result) || leftMs <= 0) return result;
    await sleep(Math.ceil(Math.min(pauseMs, leftMs)), undefined, { signal });
  }
}
