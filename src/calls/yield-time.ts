import { z } from 'zod';
import { SECOND } from '../lib/durations.js';
import type { Call } from './tool.js';

export const MAX_YIELD_MS: number = 40 * SECOND;
const TIME_TO_REPLY_MS = 2 * SECOND;

/** The `yield_time_ms` argument. A value over the limit is capped, not refused. */
export const yieldTime: z.ZodOptional<z.ZodNumber> = z.number().min(0).optional();

/** How long a call may wait, and still answer in time. */
export function timeToWait(wantedMs: number, { deadline }: Pick<Call, 'deadline'>): number {
  const left = deadline - performance.now() - TIME_TO_REPLY_MS;
  return Math.max(0, Math.min(wantedMs, MAX_YIELD_MS, left));
}
