import { MINUTE, SECOND } from '../lib/durations.js';

/** The supervisor's pace, in milliseconds. */
export interface Timing {
  /** Between looks at a child. */
  tick: number;
  /** Between probes of the public address, while they succeed. */
  probeEvery: number;
  probeTimeout: number;
  /** How long a tunnel may be unconnected, or a gateway silent, before it is replaced. */
  patience: number;
  firstRetry: number;
  longestRetry: number;
  /** A child that worked for this long starts the back-off afresh. */
  settled: number;
}

export const TIMING: Timing = {
  tick: 2 * SECOND,
  probeEvery: 20 * SECOND,
  probeTimeout: 8 * SECOND,
  patience: 30 * SECOND,
  firstRetry: SECOND,
  longestRetry: MINUTE,
  settled: 15 * SECOND,
};

/** Doubles with each failure in a row, up to the cap. The upper half is random. */
export function retryDelay(failures: number, timing: Timing): number {
  const ceiling = Math.min(timing.firstRetry * 2 ** (failures - 1), timing.longestRetry);
  return ceiling / 2 + (Math.random() * ceiling) / 2;
}
