import { setImmediate as nextTurn } from 'node:timers/promises';

const BATCH_SIZE = 500;

/** Going through every path of a large folder takes seconds, so other calls get a turn in between. */
export async function* inBatches<Item>(items: Item[]): AsyncIterable<Item[]> {
  for (let start = 0; start < items.length; start += BATCH_SIZE) {
    if (start > 0) await nextTurn();
    yield items.slice(start, start + BATCH_SIZE);
  }
}
