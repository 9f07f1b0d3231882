import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ByteSource } from './byte-source.js';

/** Even, so that no chunk splits a UTF-16 code unit. */
const CHUNK_BYTES = 256 * 1024;
const LINE_FEED = 0x0a;

/** Finds line breaks in bytes, without decoding them. */
export class LineBreaks {
  /** Bytes in a code unit. */
  readonly width: number;
  private readonly feedPlace: number;

  constructor(encoding: string) {
    this.width = encoding.startsWith('utf-16') ? 2 : 1;
    this.feedPlace = encoding === 'utf-16be' ? 1 : 0;
  }

  /** The place after the first break from `start` on, or -1. */
  next(bytes: Buffer, start: number): number {
    let found = bytes.indexOf(LINE_FEED, start);
    while (found >= 0 && !this.isBreak(bytes, found)) found = bytes.indexOf(LINE_FEED, found + 1);
    return found < 0 ? -1 : found - this.feedPlace + this.width;
  }

  /** The place after the last break that lies before `end`, or -1. */
  previous(bytes: Buffer, end: number): number {
    let found = end;
    do {
      found = found > 0 ? bytes.lastIndexOf(LINE_FEED, found - 1) : -1;
    } while (found >= 0 && !this.isBreak(bytes, found));
    return found < 0 ? -1 : found - this.feedPlace + this.width;
  }

  /** In UTF-16 the same byte is also half of many other characters. */
  private isBreak(bytes: Buffer, place: number): boolean {
    return this.width === 1 || (place % 2 === this.feedPlace && bytes[place ^ 1] === 0);
  }
}

export interface LineStart {
  byte: number;
  /** Counted from 1, or from -1 at the end. */
  line: number;
}

/** Where a line starts. For a line past the end, the end of the file and its last line's number. */
export async function seekForward(
  source: ByteSource,
  breaks: LineBreaks,
  wanted: number,
  signal: AbortSignal,
): Promise<LineStart> {
  const scratch = scratchFor(source);
  let line = 1;
  for (let position = 0; position < source.size; position += CHUNK_BYTES) {
    const chunk = source.read(position, CHUNK_BYTES, scratch);
    for (let place = breaks.next(chunk, 0); place >= 0; place = breaks.next(chunk, place)) {
      if (position + place === source.size) break;
      if (++line === wanted) return { byte: position + place, line };
    }
    await nextTurn(undefined, { signal });
  }
  return { byte: source.size, line };
}

/** Where the last `count` lines start. Nothing before them is read. */
export async function seekBackward(
  source: ByteSource,
  breaks: LineBreaks,
  count: number,
  signal: AbortSignal,
): Promise<LineStart> {
  const scratch = scratchFor(source);
  const lastChunk = source.size - (source.size % CHUNK_BYTES);
  let lines = 0;
  for (let position = lastChunk; position >= 0; position -= CHUNK_BYTES) {
    const chunk = source.read(position, CHUNK_BYTES, scratch);
    let place = breaks.previous(chunk, chunk.length);
    while (place >= 0) {
      const byte = position + place;
      if (byte < source.size && ++lines === count) return { byte, line: -count };
      place = breaks.previous(chunk, place - breaks.width);
    }
    await nextTurn(undefined, { signal });
  }
  return { byte: 0, line: 1 };
}

function scratchFor(source: ByteSource): Buffer {
  return Buffer.allocUnsafe(Math.min(CHUNK_BYTES, source.size));
}
