import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { Failure } from '../../lib/failure.js';
import { shorten } from '../../lib/text.js';

/** The byte-order mark at the start of a file, else the `encoding` argument, else UTF-8. */
export function encodingOf(start: Uint8Array, requested = 'utf-8'): string {
  const named = normalizeEncoding(requested);
  if (!named || named === 'replacement') {
    throw new Failure(
      'unknown_encoding',
      `"${shorten(requested, 40)}" is not a known encoding. Use a name such as windows-1252, utf-16le or shift_jis.`,
    );
  }
  return getBOMEncoding(start) ?? named;
}

/**
 * Decodes with the result of `encodingOf`, dropping a byte-order mark.
 * With `isCut`, the bytes may stop in the middle of a character.
 */
export function decode(bytes: Uint8Array, encoding: string, name: string, isCut = false): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: isCut });
  } catch {
    throw new Failure(
      'wrong_encoding',
      `${name} is not valid ${encoding} text. If it is text, name its encoding in the "encoding" argument, such as windows-1252.`,
    );
  }
}
