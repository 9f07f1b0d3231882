import {
  type BigIntStats,
  closeSync,
  constants,
  openSync,
  readFileSync,
  readlinkSync,
  statfsSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { SECOND } from '../../lib/durations.js';
import { errorCode } from '../../lib/failure.js';
import { modeOf } from '../../workspace/disk.js';
import { MEGABYTE } from '../limits.js';
import type { Bytes } from '../saved-versions.js';
import type { Content } from '../steps.js';
import { entryStamp, type FileState, type Reason } from './state.js';

/** Another program may put a link or a pipe in a file's place at any moment. */
const PLAIN_READ = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const MAX_RESERVED_BYTES = 256 * MEGABYTE;
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2 * SECOND;

export function leftOut(reason: Reason, stats?: BigIntStats): FileState {
  const kind = ['ignored', 'secret', 'git history'].includes(reason) ? 'excluded' : 'unsaved';
  return { kind, content: reason, size: 0, mode: 0, stamp: stats ? entryStamp(stats) : '' };
}

/** Saving must not itself fill the disk, so it leaves 256 MB free, or a tenth of a small disk. */
export function hasFreeSpace(storeFolder: string, bytes: number): boolean {
  const { bavail, blocks, bsize } = statfsSync(storeFolder);
  return bavail * bsize - bytes > Math.min(MAX_RESERVED_BYTES, (blocks * bsize) / 10);
}

/** Saves a file or describes a link. It fails only if the store does. */
export async function saveFile(
  path: string,
  stats: BigIntStats,
  save: (bytes: Bytes) => Promise<Content>,
): Promise<FileState> {
  // A second write within one tick of the file clock would leave the stamp as it is, so a stamp
  // that young is made to match nothing.
  const tick = stats.ctimeNs % 10_000_000n === 0n ? COARSE_TICK_MS : FINE_TICK_MS;
  const stamp = entryStamp(stats) + (Date.now() - Number(stats.ctimeMs) > tick ? '' : ' young');
  let bytes: Bytes;
  let close: (() => Promise<void>) | undefined;
  try {
    if (stats.isSymbolicLink()) {
      return { kind: 'link', content: readlinkSync(path), size: 0, mode: 0, stamp };
    }
    if (stats.size <= MEGABYTE) bytes = readSmall(path);
    else {
      const file = await open(path, PLAIN_READ);
      close = () => file.close();
      bytes = file.createReadStream({ end: Number(stats.size) - 1, highWaterMark: MEGABYTE });
    }
  } catch (error) {
    if (!errorCode(error)) throw error;
    return leftOut('unreadable', stats);
  }
  const { hash, size } = await save(bytes).finally(close);
  return { kind: 'file', content: hash, size, mode: modeOf(stats), stamp };
}

function readSmall(path: string): Buffer {
  const descriptor = openSync(path, PLAIN_READ);
  try {
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
