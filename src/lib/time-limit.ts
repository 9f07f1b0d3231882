import { SECOND } from './durations.js';
import { Failure } from './failure.js';

export interface TimeLimit {
  ms: number;
  /** What is slow, and what to do about it, for the failure's message. */
  subject: string;
  advice: string;
}

/** Ends slow work before the call's own time is up, so that the reply can say why. */
export async function withTimeLimit<Result>(
  { ms, subject, advice }: TimeLimit,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const signal = AbortSignal.timeout(ms);
  try {
    return await work(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new Failure('too_slow', `${subject} took over ${ms / SECOND} seconds. ${advice}`);
  }
}
