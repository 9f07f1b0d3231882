import { DAY } from '../lib/durations.js';
import { Failure } from '../lib/failure.js';

export const MEGABYTE: number = 1024 * 1024;

/** One change may replace this much, and write this much. */
export const MAX_CHANGE_BYTES: number = 500 * MEGABYTE;
export const MAX_CHANGE_ENTRIES = 20_000;
/** A move or a permanent delete keeps no content, but checks every name in the folder. */
export const MAX_CHECKED_ENTRIES = 200_000;

export const MAX_KEPT_BYTES: number = 2048 * MEGABYTE;
export const MAX_KEPT_CHANGES = 20_000;
export const MAX_KEPT_MS: number = 30 * DAY;
/** Pruning is hourly, and also follows this much newly saved content. */
export const PRUNE_AFTER_BYTES: number = 100 * MEGABYTE;

const LIMITS = `${MAX_CHANGE_BYTES / MEGABYTE} MB or ${MAX_CHANGE_ENTRIES} files and folders`;

export function tooLargeToKeep(): Failure {
  return new Failure(
    'too_large_to_keep',
    `This would replace or delete over ${LIMITS}, too much to keep for undo. Nothing was changed. To go ahead, move it aside with manage_files, or delete it beyond recall with delete_path and permanent=true.`,
  );
}

export function tooLargeToWrite(): Failure {
  return new Failure(
    'too_large',
    `One change writes at most ${LIMITS}. Nothing was changed. Do it in parts, or with a command.`,
  );
}
