import { Failure } from '../../../platform/failure.js';

export interface PageOfLines {
  text: string;
  nextOffset?: number;
}

/** As many whole lines from `offset` as fit, and a last line that says how to get the rest. */
export function pageOf(
  lines: string[],
  offset: number,
  characters: number,
  howToContinue: (nextOffset: number) => string,
): PageOfLines {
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
