import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, statfsSync, statSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { explainError } from '../lib/system-errors.js';

const MEGABYTE = 1024 * 1024;
const SPARE_BYTES = 4 * MEGABYTE;
/** The threshold exceeds the spare file, so the disk still counts as full once that is released. */
const FULL_BELOW_BYTES = 6 * MEGABYTE;

/** Whether the disk is nearly full. False if that is unknown, as for a missing folder. */
export function isDiskFull(folder: string, plannedBytes = 0): boolean {
  try {
    const { blocks, bavail, bfree, bsize } = statfsSync(folder);
    const free = process.getuid?.() === 0 ? bfree : bavail;
    return blocks > 0 && free * bsize - plannedBytes < FULL_BELOW_BYTES;
  } catch {
    return false;
  }
}

export function isOutOfSpace(error: unknown): boolean {
  return ['disk_full', 'disk_error'].includes(explainError(error)?.code ?? '');
}

/** Grows a file to that size, as far as the disk allows. Random bytes are not compressed away. */
export function padFile(path: string, bytes: number): void {
  const missing = bytes - sizeOf(path);
  try {
    if (missing > 0) appendFileSync(path, randomBytes(missing), { mode: 0o600 });
  } catch (error) {
    if (!isOutOfSpace(error)) throw error;
  }
}

export function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** A file in the home that only takes up space, to be given back when the disk is full. */
export class SpareSpace {
  private readonly path: string;

  constructor(homeRoot: string) {
    this.path = join(homeRoot, 'spare-space');
  }

  /** Grows the file to its full size, unless the disk is nearly full. */
  fill(): void {
    if (!isDiskFull(dirname(this.path))) padFile(this.path, SPARE_BYTES);
  }

  /** Takes back what is left of the space that `release` gave. */
  reclaim(): void {
    if (existsSync(this.path)) padFile(this.path, SPARE_BYTES);
  }

  /** Shrinks the file to free space. Returns false if it was already empty. */
  release(bytes: number = SPARE_BYTES): boolean {
    const size = sizeOf(this.path);
    if (size > 0) truncateSync(this.path, Math.max(0, size - bytes));
    return size > 0;
  }
}
