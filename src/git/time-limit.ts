import { withTimeLimit } from '../lib/time-limit.js';

/** For a git that only reads, and so can be ended at any moment. */
export function readInTime<Result>(
  ms: number,
  read: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const advice = 'Give git_inspect fewer paths or a shorter range, or run git as a command.';
  return withTimeLimit({ ms, subject: 'Git', advice }, read);
}
