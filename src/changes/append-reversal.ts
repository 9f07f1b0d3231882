import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Draft } from './draft.js';
import { sizeOf } from './item.js';
import { MEGABYTE } from './limits.js';
import type { ResizeStep } from './steps.js';

/** Taking an append out moves what follows it, in one go. */
const MAX_FOLLOWING_BYTES = 8 * MEGABYTE;

/**
 * Plans taking an append out of a file, or putting it back. Only the appended bytes ever go, even
 * with force, since the lines around them may be another program's. Returns what is in the way.
 */
export async function planResize(
  draft: Draft,
  step: ResizeStep,
  force: boolean,
): Promise<'changed' | 'stuck' | undefined> {
  const { path, offset, content } = step;
  const item = await draft.tree.look(path);
  if (item.kind !== 'file') return 'stuck';
  const added = await buffer(draft.stream(content));
  const start = Math.max(0, sizeOf(item) - added.length - MAX_FOLLOWING_BYTES);
  if (offset < start) return 'stuck';
  const tail = await buffer(createReadStream(path, { start, end: Math.max(0, sizeOf(item) - 1) }));
  const there = tail.subarray(offset - start, offset - start + added.length);

  if (step.op === 'append') {
    if (sizeOf(item) < offset) return 'stuck';
    if (!there.equals(added)) await draft.append(path, added);
    return undefined;
  }
  const cut = (at: number, bytes: Buffer): Promise<undefined> =>
    draft.cut(path, at, bytes).then(() => undefined);
  if (there.equals(added)) return cut(offset, added);
  if (step.isInterrupted) {
    // The write may have come after another program's, or stopped half way, or never begun.
    const later = tail.indexOf(added, offset - start);
    if (later >= 0) return cut(start + later, added);
    const isPartial = there.length > 0 && there.equals(added.subarray(0, there.length));
    return isPartial ? cut(offset, there) : undefined;
  }
  const moved = tail.lastIndexOf(added);
  if (moved < 0) return sizeOf(item) === offset ? undefined : 'stuck';
  return force ? cut(start + moved, added) : 'changed';
}
