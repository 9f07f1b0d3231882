import type { BigIntStats } from 'node:fs';

/** Differs whenever a file was written, replaced or renamed, and needs no read of its content. */
export function stampOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

/** Compares two stamps without the change time, which a rename or a removed hard link also moves. */
export function isSameButForLinks(left: string, right: string): boolean {
  return left.split(' ', 3).join() === right.split(' ', 3).join();
}
