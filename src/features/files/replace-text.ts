import { diffLines } from 'diff/lib/diff/line.js';
import { Failure } from '../../lib/failure.js';
import { NoMatch } from './closest-text.js';
import { endingNear, MAX_EDITED_BYTES, tooLargeToEdit } from './text-file.js';

const NAMED_PLACES = 10;
const MAX_ALIGNED_LINES = 1000;

export interface Edit {
  old_text: string;
  new_text: string;
  replace_all?: boolean;
}

/** Replaces text exactly, except that LF and CRLF count as the same. `label` names the edit in errors. */
export function replaceText(
  text: string,
  edit: Edit,
  label: string,
): { text: string; count: number } {
  const plain = toLineFeeds(text);
  const wanted = toLineFeeds(edit.old_text);
  const replacement = toLineFeeds(edit.new_text);
  const starts = findPlaces(plain, wanted, edit.replace_all ?? false, label);
  const growth = starts.length * (replacement.length - wanted.length);
  if (text.length + growth > MAX_EDITED_BYTES) throw tooLargeToEdit(`The result of ${label}`);

  const offsetOf = offsetFinder(text);
  const endingAt = endingFinder(text);
  const pieces: string[] = [];
  let copied = 0;
  for (const plainStart of starts) {
    const start = offsetOf(plainStart);
    const end = offsetOf(plainStart + wanted.length);
    const fitted = withEndings(replacement, text.slice(start, end), endingAt(end));
    pieces.push(text.slice(copied, start), fitted);
    copied = end;
  }
  return { text: pieces.join('') + text.slice(copied), count: starts.length };
}

function toLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

function findPlaces(plain: string, wanted: string, isAll: boolean, label: string): number[] {
  const starts: number[] = [];
  // A lone replacement is ambiguous even where two places overlap.
  const stride = isAll ? wanted.length : 1;
  for (let at = plain.indexOf(wanted); at !== -1; at = plain.indexOf(wanted, at + stride)) {
    starts.push(at);
    if (!isAll && starts.length > NAMED_PLACES) break;
  }
  if (starts.length === 0) {
    const message = `The old_text of ${label} was not found. Nothing was changed.`;
    throw new NoMatch(message, plain.split('\n'), wanted.replace(/\n$/, '').split('\n'));
  }
  if (starts.length === 1 || isAll) return starts;
  const lines = starts.slice(0, NAMED_PLACES).map((at) => plain.slice(0, at).split('\n').length);
  const more = starts.length > NAMED_PLACES ? ' and more' : '';
  throw new Failure(
    'ambiguous_match',
    `The old_text of ${label} is at lines ${lines.join(', ')}${more}. Nothing was changed. Add neighbouring lines to it, or set replace_all.`,
  );
}

/** Turns rising offsets in the text without CRs into offsets in the text as it is. */
function offsetFinder(text: string): (plainOffset: number) => number {
  let skipped = 0;
  let next = text.indexOf('\r\n');
  return (plainOffset) => {
    while (next !== -1 && next < plainOffset + skipped) {
      skipped += 1;
      next = text.indexOf('\r\n', next + 2);
    }
    return plainOffset + skipped;
  };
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
