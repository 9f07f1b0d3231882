import { DAY, MINUTE, SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import type { TimeLimit } from '../../lib/time-limit.js';
import { MEGABYTE } from '../limits.js';

export const QUIET_MS: number = 2 * MINUTE;
export const TIME_LIMIT: TimeLimit = {
  ms: 20 * SECOND,
  subject: 'Looking through the project',
  advice: 'Work in a smaller folder, or add to its .gitignore.',
};

export const MAX_PROJECT_FILES = 50_000;
export const MAX_PROJECT_BYTES: number = 500 * MEGABYTE;
export const MAX_FILE_BYTES: number = 20 * MEGABYTE;

export interface Retention {
  bytes: number;
  count: number;
  ms: number;
}

export const RETENTION: Retention = { bytes: 2048 * MEGABYTE, count: 2000, ms: 14 * DAY };

export function tooManyIgnored(): Failure {
  return new Failure(
    'too_large',
    `The project has over ${MAX_PROJECT_FILES} ignored entries. Ignore whole folders in its .gitignore, or work in a smaller folder.`,
  );
}

export function projectTooLarge(): Failure {
  return new Failure(
    'too_large',
    `The project is over ${MAX_PROJECT_FILES} files or ${MAX_PROJECT_BYTES / MEGABYTE} MB. Work in a smaller folder, or add to its .gitignore.`,
  );
}
