import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import type { Draft } from '../../changes/draft.js';
import { sizeOf } from '../../changes/item.js';
import { MEGABYTE } from '../../changes/limits.js';
import { Failure } from '../../lib/failure.js';
import { NoMatch } from './closest-text.js';
import { decode, encodingOf } from './decoding.js';

export const MAX_EDITED_BYTES: number = 32 * MEGABYTE;

export function tooLargeToEdit(name: string): Failure {
  return new Failure(
    'too_large',
    `${name} is over ${MAX_EDITED_BYTES / MEGABYTE} MB, the most that can be edited. Use a command.`,
  );
}

export function notPlainText(name: string, encoding: string): Failure {
  return new Failure(
    'wrong_encoding',
    `${name} is not plain ${encoding} text, so an edit could damage it. If it is text, name its encoding in the "encoding" argument, such as utf-16le.`,
  );
}

/** Fails rather than write a stand-in for a character that the encoding lacks. */
export async function encode(text: string, encoding: string, name: string): Promise<Buffer> {
  const isWellFormed = !/\p{Surrogate}/u.test(text);
  if (isWellFormed && encoding === 'utf-8') return Buffer.from(text);
  const { default: iconv } = await import('iconv-lite');
  if (isWellFormed && iconv.encodingExists(encoding)) {
    const bytes = iconv.encode(text, encoding);
    if (iconv.decode(bytes, encoding, { stripBOM: false }) === text) return bytes;
  }
  throw new Failure(
    'wrong_encoding',
    `The text for ${name} holds a character that cannot be written as ${encoding}. Nothing was changed. Leave it out, or check the "encoding" argument.`,
  );
}

/** Plans new text for a file, in its own encoding and with its own byte-order mark. */
export async function editText(
  draft: Draft,
  path: string,
  requestedEncoding: string | undefined,
  edit: (text: string) => string,
  mode?: number,
): Promise<void> {
  const name = draft.show(path);
  if (sizeOf(await draft.tree.look(path)) > MAX_EDITED_BYTES) throw tooLargeToEdit(name);
  const bytes = await draft.read(path);
  const encoding = encodingOf(bytes, requestedEncoding);
  const mark = getBOMEncoding(bytes) ? '\ufeff' : '';
  const text = decode(bytes, encoding, name);
  // Some encodings spell one character in two ways, and writing back would pick only one.
  if (text.includes('\0') || !bytes.equals(await encode(mark + text, encoding, name))) {
    throw notPlainText(name, encoding);
  }
  try {
    await draft.write(path, await encode(mark + edit(text), encoding, name), mode);
  } catch (error) {
    throw error instanceof NoMatch && draft.actor.mayRead ? error.withClosest() : error;
  }
}

/** The ending of the line at a position, else of the line before, else LF. */
export function endingNear(text: string, position: number): string {
  const next = text.indexOf('\n', position);
  const lineFeed = next === -1 ? text.lastIndexOf('\n') : next;
  return text[lineFeed - 1] === '\r' ? '\r\n' : '\n';
}
