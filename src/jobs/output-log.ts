import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../lib/failure.js';

export interface Chunk {
  /** The offset of the bytes. It is later than the one asked for if that part was dropped. */
  start: number;
  bytes: Buffer;
}

interface Segment {
  path: string;
  start: number;
  end: number;
}

/** A job's stored output as it is at one moment. Offsets count every byte that it ever printed. */
export class OutputLog {
  readonly size: number;
  private readonly segments: Segment[];

  constructor(folder: string) {
    this.segments = unlessMissing(() => readdirSync(folder), [])
      .filter((name) => name.endsWith('.log'))
      .map((name) => {
        const [path, start] = [join(folder, name), Number.parseInt(name, 10)];
        return { path, start, end: start + unlessMissing(() => statSync(path).size, 0) };
      })
      .sort((left, right) => left.start - right.start);
    this.size = this.segments.at(-1)?.end ?? 0;
  }

  get storedBytes(): number {
    return this.segments.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  /** Up to `limit` adjoining bytes, from the first stored one at or after `offset`. */
  read(offset: number, limit: number): Chunk {
    const segments = this.segments.filter(({ end }) => end > offset);
    const start = Math.max(offset, segments[0]?.start ?? offset);
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(limit, this.size - start)));
    let filled = 0;
    for (const segment of segments) {
      if (filled === bytes.length || segment.start > start + filled) break;
      const position = start + filled - segment.start;
      filled += unlessMissing(() => readInto(bytes.subarray(filled), segment.path, position), 0);
    }
    return { start, bytes: bytes.subarray(0, filled) };
  }
}

function readInto(target: Buffer, path: string, position: number): number {
  const descriptor = openSync(path, 'r');
  try {
    return readSync(descriptor, target, 0, target.length, position);
  } finally {
    closeSync(descriptor);
  }
}

/** Returns the fallback for a missing file, since the host may delete a segment at any time. */
function unlessMissing<Value>(read: () => Value, fallback: Value): Value {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return fallback;
    throw error;
  }
}
