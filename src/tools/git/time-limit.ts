import { SECOND } from '../../platform/durations.js';
import { Failure } from '../../platform/failure.js';

/** Ends a git that only reads before the call's own time is up, so that the reply can say why. */
export async function readInTime<Result>(
  limitMs: number,
  read: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = AbortSignal.timeout(limitMs);
  try {
    return await read(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new Failure(
      'too_slow',
      `Git took over ${limitMs / SECOND} seconds and was ended. Give git_inspect fewer paths or a shorter range, or run git as a command.`,
    );
  }
}
