import { type BigIntStats, createReadStream, readFileSync, type Stats } from 'node:fs';
import { readlink, stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stampOf } from '../lib/file-stamp.js';
import { modeOf, statIfPresent } from '../workspace/disk.js';
import { MEGABYTE } from './limits.js';
import type { Bytes } from './saved-versions.js';
import type { Entry } from './steps.js';

/** `special` is a device, a pipe or a socket. */
type Kind = Entry['kind'] | 'special' | 'absent';

/** What a path holds, on the disk or in a plan. */
export interface Item {
  kind: Kind;
  /** Where it is on the disk now, unless it is only planned. */
  onDisk?: { path: string; stats: BigIntStats };
  /** Known once it has been planned or saved. */
  entry?: Entry;
  children?: Map<string, Item>;
}

export function itemOnDisk(path: string): Item {
  const stats = statIfPresent(path);
  return stats ? { kind: kindOf(stats), onDisk: { path, stats } } : { kind: 'absent' };
}

export function kindOf(stats: Stats | BigIntStats): Kind {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'special';
}

export function sizeOf({ kind, entry, onDisk }: Item): number {
  if (entry?.kind === 'file') return entry.content.size;
  return kind === 'file' ? Number(onDisk?.stats.size) : 0;
}

export function currentMode({ entry, onDisk }: Item): number | undefined {
  if (entry) return entry.kind === 'link' ? undefined : entry.mode;
  return onDisk && !onDisk.stats.isSymbolicLink() ? modeOf(onDisk.stats) : undefined;
}

/** A small file in one read, a large one as a stream. */
export async function bytesOf(path: string, item: Item): Promise<Bytes> {
  // Other calls get their turn between one file and the next.
  await nextTurn();
  if (sizeOf(item) <= MEGABYTE) return readFileSync(path);
  return {
    [Symbol.asyncIterator]: () =>
      createReadStream(path, { highWaterMark: MEGABYTE })[Symbol.asyncIterator](),
  };
}

export async function describeLink(path: string): Promise<Entry> {
  const target = await stat(path).catch(() => undefined);
  return { kind: 'link', target: await readlink(path), toFolder: target?.isDirectory() };
}

export function stampIfFile({ kind, onDisk }: Item): string | undefined {
  return kind === 'file' && onDisk ? stampOf(onDisk.stats) : undefined;
}
