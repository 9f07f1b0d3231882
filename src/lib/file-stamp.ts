import type { BigIntStats } from 'node:fs';

/** Differs whenever a file was written, replaced or renamed, and needs no read of its content. */
export function stampOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

/** The part of a stamp that survives a rename, a new mode or a removed hard link. */
export function withoutChangeTime(stamp: string): string {
  return stamp.split(' ', 3).join(' ');
}
