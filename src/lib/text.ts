import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { distance } from 'fastest-levenshtein';

/** Reads a file that a person saved: by its byte-order mark, else as UTF-8. */
export function readTextFile(path: string): string {
  return legacyHookDecode(readFileSync(path), 'utf-8');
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
