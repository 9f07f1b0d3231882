import { diffLines } from 'diff/lib/diff/line.js';
import { Failure } from '../../../lib/failure.js';
import { NoMatch } from './closest-text.js';
import { endingNear, Lines } from './lines.js';

const MAX_EDITED_MEGABYTES = 32;
export const MAX_EDITED_BYTES: number = MAX_EDITED_MEGABYTES * 1024 ** 2;
const NAMED_PLACES = 10;
const MAX_ALIGNED_LINES = 1000;
/** A regular expression has a size limit, so it finds only the start of a long text. */
const MAX_PATTERN_CHARACTERS = 1000;
/** Joining as it goes keeps millions of replacements from filling the memory. */
const PIECES_AT_ONCE = 8192;

export interface Edit {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

type Place = [start: number, end: number];

export function tooLargeToEdit(name: string): Failure {
  return new Failure(
    'too_large',
    `${name} is over ${MAX_EDITED_MEGABYTES} MB, the most that can be edited. Use a command.`,
  );
}

/** Replaces text exactly, except that LF and CRLF count as the same. `label` names the edit in errors. */
export function replaceText(
  text: string,
  edit: Edit,
  label: string,
): { text: string; count: number } {
  const wanted = toLineFeeds(edit.old_text);
  const replacement = toLineFeeds(edit.new_text);
  const places = edit.replace_all
    ? findPlaces(text, wanted, false)
    : onlyPlace(text, wanted, label);

  const endingAt = endingFinder(text);
  const pieces: string[] = [];
  let [result, copied, count] = ['', 0, 0];
  for (const [start, end] of places) {
    count += 1;
    if (text.length + count * (replacement.length - wanted.length) > MAX_EDITED_BYTES) {
      throw tooLargeToEdit(`The result of ${label}`);
    }
    const fitted = withEndings(replacement, text.slice(start, end), endingAt(end));
    pieces.push(text.slice(copied, start), fitted);
    if (pieces.length >= PIECES_AT_ONCE) result += pieces.splice(0).join('');
    copied = end;
  }
  if (count === 0) {
    const message = `The old_text of ${label} was not found. Nothing was changed.`;
    throw new NoMatch(message, new Lines(text), wanted.replace(/\n$/, '').split('\n'));
  }
  return { text: [result, ...pieces, text.slice(copied)].join(''), count };
}

function toLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Searches the text as it is: a copy without CRs would cost far more than the search. */
function* findPlaces(text: string, wanted: string, mayOverlap: boolean): Iterable<Place> {
  const source = wanted
    .slice(0, MAX_PATTERN_CHARACTERS)
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replaceAll('\n', '\\r?\\n');
  const pattern = new RegExp(source, 'g');
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = endOfMatch(text, match.index, wanted);
    if (end !== undefined) yield [match.index, end];
    pattern.lastIndex = end === undefined || mayOverlap ? match.index + 1 : end;
  }
}

/** CRLF counts as one line feed, so a match neither starts nor ends in the middle of it. */
function endOfMatch(text: string, start: number, wanted: string): number | undefined {
  if (text[start] === '\n' && text[start - 1] === '\r') return undefined;
  let at = start;
  for (let index = 0; index < wanted.length; index += 1, at += 1) {
    if (text[at] === '\r' && text[at + 1] === '\n') at += 1;
    if (text[at] !== wanted[index]) return undefined;
  }
  return at;
}

/** A lone replacement is ambiguous even where two places overlap. */
function onlyPlace(text: string, wanted: string, label: string): Place[] {
  const places: Place[] = [];
  for (const place of findPlaces(text, wanted, true)) {
    if (places.push(place) > NAMED_PLACES) break;
  }
  if (places.length <= 1) return places;
  const lines = places
    .slice(0, NAMED_PLACES)
    .map(([start]) => new Lines(text.slice(0, start + 1)).count);
  const more = places.length > NAMED_PLACES ? ' and more' : '';
  throw new Failure(
    'ambiguous_match',
    `The old_text of ${label} is at lines ${lines.join(', ')}${more}. Nothing was changed. Add neighbouring lines to it, or set replace_all.`,
  );
}

/** `endingNear` for rising offsets, looking once a line however many places a long line holds. */
function endingFinder(text: string): (offset: number) => string {
  let lineEnd = -1;
  let ending = '\n';
  return (offset) => {
    if (offset > lineEnd) {
      const lineFeed = text.indexOf('\n', offset);
      lineEnd = lineFeed === -1 ? text.length : lineFeed;
      ending = endingNear(text, offset);
    }
    return ending;
  };
}

/** A line that stays keeps its ending. A new one takes that of the line it replaces, or a neighbour's. */
function withEndings(replacement: string, replaced: string, endingAfter: string): string {
  if (!replacement.includes('\n')) return replacement;
  const endings: string[] = replaced.match(/\r?\n/g) ?? [];
  if (!replaced.endsWith('\n')) endings.push(endingAfter);
  const [first = endingAfter] = endings;
  if (endings.every((ending) => ending === first)) return replacement.replaceAll('\n', first);

  const options = { maxEditLength: MAX_ALIGNED_LINES };
  const parts = diffLines(toLineFeeds(replaced), replacement, options);
  if (!parts) {
    throw new Failure(
      'too_large',
      `The text mixes line endings, and one edit changes over ${MAX_ALIGNED_LINES} of its lines. Nothing was changed. Split it into smaller edits.`,
    );
  }
  let result = '';
  let line = 0;
  let justRemoved = 0;
  for (const { value, count, added, removed } of parts) {
    let source = line - justRemoved;
    const last = added ? Math.max(0, line - 1) : endings.length;
    if (!removed) result += value.replace(/\n/g, () => endings[Math.min(source++, last)] ?? first);
    if (!added) line += count;
    justRemoved = removed ? count : 0;
  }
  return result;
}
