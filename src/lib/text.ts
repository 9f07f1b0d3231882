import { readFileSync } from 'node:fs';
import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { distance } from 'fastest-levenshtein';

export const BYTE_ORDER_MARK = '\ufeff';

/** The encoding that a byte-order mark at the start names, if there is one. */
export function markedEncoding(start: Uint8Array): string | undefined {
  return getBOMEncoding(start) ?? undefined;
}

export function withoutByteOrderMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

/** Text that a person saved: by its byte-order mark, else as UTF-8. Invalid bytes become U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export function readTextFile(path: string): string {
  return decodeText(readFileSync(path));
}

/** An editor's smart quotes would otherwise become part of a pattern or a secret. */
export function withoutCurlyQuotes(value: string): string {
  return value.replace(/^[“„‘](.*)[”“’]$/, '$1');
}

/** Makes foreign text harmless on one line: control and direction characters become escapes. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function shorten(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1)}…`;
}

/** A sentence to append to an error, or nothing when no known name is close. */
export function didYouMean(name: string, known: readonly string[]): string {
  const typed = name.slice(0, 100).toLowerCase();
  const [best] = known
    .map((candidate) => ({ candidate, edits: distance(typed, candidate.toLowerCase()) }))
    .sort((left, right) => left.edits - right.edits);
  const isClose = best !== undefined && best.edits <= Math.max(2, typed.length / 4);
  return isClose ? ` Did you mean ${best.candidate}?` : '';
}
