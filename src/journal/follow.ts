import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '../store/database.js';
import type { JournalRow } from './entry.js';
import { type JournalFilter, searchJournal } from './search.js';

const INTERVAL_MS = 250;
const NO_LIMIT = -1;

export function newestId(database: Database): number {
  return searchJournal(database, {}, 1)[0]?.id ?? 0;
}

/** Yields matching rows after `lastId`, for ever. A running call comes again when it ends. */
export async function* followJournal(
  database: Database,
  filter: JournalFilter,
  lastId: number,
): AsyncGenerator<JournalRow> {
  const between = (afterId: number, upTo: number, only: JournalFilter): JournalRow[] =>
    searchJournal(database, { ...only, afterId, beforeId: upTo + 1 }, NO_LIMIT);
  // All running calls are tracked, since one may match the filter only once it ends.
  let running = between(0, lastId, { outcome: 'running' });
  for (let seenId = lastId; ;) {
    await sleep(INTERVAL_MS);
    // The reads share a transaction, so that a call that ends now is neither missed nor repeated.
    yield* database.connection.transaction(() => {
      const upTo = Math.max(seenId, newestId(database));
      const ended = running
        .flatMap(({ id }) => between(id - 1, id, filter))
        .filter(({ outcome }) => outcome !== 'running');
      const added = between(seenId, upTo, filter);
      running = between((running[0]?.id ?? seenId + 1) - 1, upTo, { outcome: 'running' });
      seenId = upTo;
      return [...ended, ...added];
    })();
  }
}
