import type { Reply } from '../../lib/reply.js';
import { Failure } from '../../lib/failure.js';
import type { ByteSource } from './byte-source.js';
import { decode } from './encoding.js';
import { LineBreaks, type LineStart, seekBackward, seekForward } from './line-breaks.js';

const MAX_CHARACTER_BYTES = 4;

export interface PageRequest {
  offset?: number;
  limit?: number;
  start_byte?: number;
  /** How many characters the page may hold. */
  room: number;
  signal: AbortSignal;
}

/** Whole lines exactly as they are stored, or a part of one line that is longer than a page. */
export async function readPage(
  source: ByteSource,
  encoding: string,
  request: PageRequest,
): Promise<Reply> {
  const breaks = new LineBreaks(encoding);
  const start = await findStart(source, encoding, breaks, request);
  const window = source.read(start.byte, request.room * breaks.width);
  const { limit = Infinity } = request;

  let length = 0;
  let count = 0;
  while (count < limit && length < window.length) {
    const next = breaks.next(window, length);
    if (next < 0 && start.byte + window.length < source.size) break;
    length = next < 0 ? window.length : next;
    count++;
  }
  if (count === 0 && window.length > 0) return partOfLine(window, encoding, start.byte);

  const text = decode(window.subarray(0, length), encoding, 'The file');
  const end = start.byte + length;
  const { line } = start;
  const lines = line === undefined || count === 0 ? undefined : `${line}..${line + count - 1}`;
  if (end >= source.size) return { facts: { lines }, text };
  if (line === undefined) {
    return { facts: { next_byte: end }, text: `${text}[More follows: use start_byte=${end}.]` };
  }
  const next = line + count;
  return {
    facts: { lines, next_offset: next },
    text: `${text}[More follows: use offset=${next}.]`,
  };
}

async function findStart(
  source: ByteSource,
  encoding: string,
  breaks: LineBreaks,
  { offset = 1, start_byte: byte, signal }: PageRequest,
): Promise<LineStart | { byte: number; line?: undefined }> {
  if (byte !== undefined) {
    if (byte > source.size) throw pastTheEnd(`${source.size} bytes`, 'start_byte');
    if (encoding !== 'utf-8') return { byte: byte - (byte % breaks.width) };
    const ahead = source.read(byte, MAX_CHARACTER_BYTES);
    return { byte: byte + Math.max(0, ahead.findIndex(startsUtf8Character)) };
  }
  if (offset < 0) return seekBackward(source, breaks, -offset, signal);
  if (offset <= 1) return { byte: 0, line: 1 };
  const start = await seekForward(source, breaks, offset, signal);
  if (start.line < offset) throw pastTheEnd(`${source.size && start.line} lines`, 'offset');
  return start;
}

function partOfLine(window: Buffer, encoding: string, start: number): Reply {
  // The window may end inside a character, so its last few bytes may have to wait for the next page.
  for (let spare = 0; ; spare++) {
    const length = window.length - spare;
    try {
      const text = decode(window.subarray(0, length), encoding, 'The file');
      const next = start + length;
      return {
        facts: { next_byte: next },
        text: `${text}\n[This line goes on: use start_byte=${next}.]`,
      };
    } catch (error) {
      if (spare === MAX_CHARACTER_BYTES - 1) throw error;
    }
  }
}

function startsUtf8Character(byte: number): boolean {
  return byte < 0x80 || byte >= 0xc0;
}

function pastTheEnd(extent: string, argument: string): Failure {
  return new Failure('past_the_end', `The file has only ${extent}. Use a smaller ${argument}.`);
}
