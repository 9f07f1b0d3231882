import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../lib/failure.js';

/** The suffixes of the rotated files, newest first. */
const SUFFIXES = ['', '.1', '.2', '.3'];

/** Reads one log across its rotated files. It holds none open, which on Windows would block rotation. */
export class LogReader {
  /** How far each file has been read, by inode, which a rotation keeps. */
  private offsets = new Map<bigint, number>();

  constructor(
    private readonly folder: string,
    private readonly name: string,
  ) {}

  /** The whole lines written since the last read, oldest first; at most the last `limit`. */
  read(limit = Infinity): string[] {
    const offsets = new Map<bigint, number>();
    let lines: string[] = [];
    for (const suffix of SUFFIXES) {
      const file = openIfThere(join(this.folder, `${this.name}.log${suffix}`));
      if (file === undefined) continue;
      try {
        const { ino, size } = fstatSync(file, { bigint: true });
        if (offsets.has(ino)) continue;
        const known = this.offsets.get(ino) ?? 0;
        const isWanted = lines.length < limit || suffix === '';
        // A file that has shrunk was emptied, or is a new one on a reused inode.
        const start = known > size ? 0 : known;
        const part = isWanted ? readWholeLines(file, start, Number(size)) : undefined;
        offsets.set(ino, part?.end ?? Number(size));
        lines = [...(part?.lines ?? []), ...lines];
      } finally {
        closeSync(file);
      }
    }
    this.offsets = offsets;
    return lines.slice(Math.max(0, lines.length - limit));
  }
}

function openIfThere(path: string): number | undefined {
  try {
    return openSync(path, 'r');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function readWholeLines(
  file: number,
  start: number,
  size: number,
): { lines: string[]; end: number } {
  const bytes = Buffer.alloc(size - start);
  readSync(file, bytes, { position: start });
  const length = bytes.lastIndexOf('\n') + 1;
  const lines = bytes.toString('utf8', 0, length).split('\n').filter(Boolean);
  return { lines, end: start + length };
}
