import { DAY, MINUTE } from '../../lib/durations.js';
import { MEGABYTE } from '../limits.js';

export const QUIET_MS: number = 2 * MINUTE;

export interface Retention {
  bytes: number;
  count: number;
  ms: number;
}

export const RETENTION: Retention = { bytes: 2048 * MEGABYTE, count: 2000, ms: 14 * DAY };
