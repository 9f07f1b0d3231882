import { type BigIntStats, lstatSync, realpathSync, renameSync } from 'node:fs';
import { stampOf } from '../lib/file-stamp.js';

/** The entry itself, not a link's target. Undefined if it is absent or out of reach. */
export function entryAt(path: string): BigIntStats | undefined {
  try {
    return lstatSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Stays the same while a file or folder is renamed or written, and differs once it is replaced. */
export function identityOf({ ino, birthtimeNs }: BigIntStats): string {
  return `${ino} ${birthtimeNs}`;
}

/** Undefined for a path that leads nowhere. */
export function resolved(path: string): string | undefined {
  try {
    return entryAt(path) && realpathSync.native(path);
  } catch {
    return undefined;
  }
}

export function realPaths(paths: string[]): string[] {
  return paths.flatMap((path) => resolved(path) ?? []);
}

/** The stamp of the file that a path leads to. */
export function stampAt(path: string): string {
  const stats = entryAt(resolved(path) ?? path);
  return stats ? stampOf(stats) : 'absent';
}

/** Renames an entry so that nothing runs it. It is never deleted, since it may be the owner's. */
export function setAside(path: string): string {
  const aside = `${path}.untrusted-${Date.now()}`;
  renameSync(path, aside);
  return aside;
}
