import { Failure } from '../lib/failure.js';
import { PAGE_CHARACTERS } from '../lib/reply.js';

interface PageOptions {
  characters?: number;
  howToContinue?: (nextOffset: number) => string;
}

interface PageOfLines {
  text: string;
  nextOffset?: number;
}

/** Returns the whole lines from `offset` that fit a page, and a note on how to continue. */
export function pageOf(lines: string[], offset: number, options: PageOptions = {}): PageOfLines {
  const { characters = PAGE_CHARACTERS, howToContinue = byOffset } = options;
  if (offset > 0 && offset >= lines.length) {
    throw new Failure(
      'invalid_offset',
      `There are only ${lines.length} lines. Use a smaller offset.`,
    );
  }
  let end = offset;
  for (let size = 0; end < lines.length; end++) {
    size += (lines[end]?.length ?? 0) + 1;
    if (size > characters && end > offset) break;
  }
  const text = lines.slice(offset, end).join('\n');
  if (end === lines.length) return { text };
  const note = `[${lines.length - end} more lines. ${howToContinue(end)}]`;
  return { text: `${text}\n${note}`, nextOffset: end };
}

function byOffset(nextOffset: number): string {
  return `Continue with offset=${nextOffset}.`;
}
