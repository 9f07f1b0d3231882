import { sha256 } from '../lib/secrets.js';
import { describeItem, type Item } from './outline.js';

/** What a window showed, by reference. A line shows only the start of a long value. */
export type Memo = Map<string, { line: string; digest: string }>;

export function memoOf(items: Item[]): Memo {
  return new Map(
    items.map((item) => [item.ref, { line: describeItem(item), digest: sha256(item.value ?? '') }]),
  );
}

/** `+` appeared, `~` changed, `-` went. */
export function changesBetween(before: Memo, after: Memo): string[] {
  const lines: string[] = [];
  for (const [ref, { line, digest }] of after) {
    const earlier = before.get(ref);
    if (!earlier) lines.push(`+ ${line}`);
    else if (earlier.line !== line || earlier.digest !== digest) lines.push(`~ ${line}`);
  }
  for (const [ref, { line }] of before) if (!after.has(ref)) lines.push(`- ${line}`);
  return lines;
}
