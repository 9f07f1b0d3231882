import { createHash } from 'node:crypto';
import { MEGABYTE } from '../limits.js';

const MIN_BYTES = MEGABYTE / 8;
const MAX_BYTES = MEGABYTE;
/** A chunk ends where the top 17 bits of the rolling hash are zero: every 128 KB on average. */
const UNUSED_BITS = 32 - 17;

/** A fixed random number for each byte value. */
const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  createHash('sha256').update(`${byte}`).digest().readInt32BE(),
);

/**
 * Content-defined chunking with a Gear hash. The cuts depend on the bytes near them and not on
 * their offsets, so an insertion changes only the chunk that it falls in.
 */
export async function* splitIntoChunks(parts: AsyncIterable<Uint8Array>): AsyncIterable<Buffer> {
  const pending = Buffer.allocUnsafe(MAX_BYTES);
  let filled = 0;
  function* emit(): Iterable<Buffer> {
    const end = firstCut(pending.subarray(0, filled));
    yield pending.subarray(0, end);
    pending.copyWithin(0, end, filled);
    filled -= end;
  }

  // One buffer is reused, so a chunk is valid only until the next is asked for.
  for await (const part of parts) {
    for (let taken = 0; taken < part.length;) {
      const piece = part.subarray(taken, taken + MAX_BYTES - filled);
      pending.set(piece, filled);
      filled += piece.length;
      taken += piece.length;
      if (filled === MAX_BYTES) yield* emit();
    }
  }
  for (;;) {
    if (filled === 0) return;
    yield* emit();
  }
}

function firstCut(bytes: Buffer): number {
  let hash = 0;
  for (let index = MIN_BYTES - 32; index < bytes.length; index += 1) {
    hash = ((hash << 1) + (GEAR[bytes[index] ?? 0] ?? 0)) | 0;
    if (hash >>> UNUSED_BITS === 0 && index >= MIN_BYTES) return index + 1;
  }
  return bytes.length;
}
