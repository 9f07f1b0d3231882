import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { utf16fromString } from '@exodus/bytes/utf16.js';
import { utf8fromString } from '@exodus/bytes/utf8.js';
import { Failure } from '../../lib/failure.js';
import { markedEncoding, shorten } from '../../lib/text.js';

const MULTIBYTE = ['gbk', 'gb18030', 'big5', 'euc-jp', 'iso-2022-jp', 'shift_jis', 'euc-kr'];

/** The byte-order mark at the start of a file, else the `encoding` argument, else UTF-8. */
export function encodingOf(start: Uint8Array, requested = 'utf-8'): string {
  const named = normalizeEncoding(requested);
  if (!named || named === 'replacement') {
    throw new Failure(
      'unknown_encoding',
      `"${shorten(requested, 40)}" is not a known encoding. Use a name such as windows-1252, utf-16le or shift_jis.`,
    );
  }
  return markedEncoding(start) ?? named;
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

/** Fails rather than write a stand-in for a character that the encoding lacks. */
export function encode(text: string, encoding: string, name: string): Uint8Array {
  try {
    if (encoding === 'utf-8') return utf8fromString(text);
    if (encoding === 'utf-16le') return utf16fromString(text, 'uint8-le');
    if (encoding === 'utf-16be') return utf16fromString(text, 'uint8-be');
    if (!MULTIBYTE.includes(encoding)) return createSinglebyteEncoder(encoding)(text);
    // These encoders replace a few characters silently, as Shift JIS does the yen sign.
    const bytes = createMultibyteEncoder(encoding)(text);
    if (new TextDecoder(encoding).decode(bytes) === text) return bytes;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  throw new Failure(
    'wrong_encoding',
    `The text for ${name} holds a character that cannot be written as ${encoding}. Nothing was changed. Leave it out, or check the "encoding" argument.`,
  );
}

export function notPlainText(name: string, encoding: string): Failure {
  return new Failure(
    'wrong_encoding',
    `${name} is not plain ${encoding} text, so an edit could damage it. If it is text, name its encoding in the "encoding" argument, such as utf-16le.`,
  );
}
