import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { type JournalRow, KINDS, OUTCOMES } from '../journal/entry.js';
import { type JournalFilter, searchJournal } from '../journal/search.js';
import { HOUR } from '../lib/durations.js';
import type { Database } from '../store/database.js';

/** A search reads this many rows at a time, so that it never holds up tool calls. */
export const SEARCH_WINDOW = 10_000;
const BATCH = 1000;

const text = z.string().max(500).optional();

/** The filters of the journal, as query parameters. */
export const journalQuery = z.object({
  text,
  tool: text,
  grant: text,
  conversation: text,
  kind: z.enum(KINDS).optional(),
  outcome: z.enum(OUTCOMES).optional(),
  since: z.coerce.number().int().optional(),
  before: z.coerce.number().int().positive().optional(),
});
export type JournalQuery = z.output<typeof journalQuery>;

export interface JournalPage {
  rows: JournalRow[];
  /** The `before` of the next page. Absent when nothing older is left to search. */
  next?: number;
}

export interface HourOfCalls {
  startsAt: number;
  calls: number;
  failures: number;
}

/** Up to `limit` matching rows, newest first, from one window of the journal. */
export function searchWindow(database: Database, query: JournalQuery, limit: number): JournalPage {
  const { first = 0, last = 0 } = idRange(database);
  const { grant, before, ...rest } = query;
  const beforeId = Math.min(before ?? Infinity, last + 1);
  const fromId = beforeId - SEARCH_WINDOW;
  const filter: JournalFilter = { ...rest, grantId: grant, beforeId, fromId };
  const rows = searchJournal(database, filter, limit + 1);
  if (rows.length > limit) return { rows: rows.slice(0, limit), next: rows[limit - 1]?.id };
  return { rows, next: fromId > first ? fromId : undefined };
}

/** As `searchWindow`, but goes on through older windows until the page is full. */
export async function searchAll(
  database: Database,
  query: JournalQuery,
  limit: number,
): Promise<JournalPage> {
  const page = searchWindow(database, query, limit);
  while (page.next !== undefined && page.rows.length < limit) {
    await setImmediate();
    const older = searchWindow(database, { ...query, before: page.next }, limit - page.rows.length);
    page.rows.push(...older.rows);
    page.next = older.next;
  }
  return page;
}

/** Every matching row, newest first, in flat memory. */
export async function* everyMatch(
  database: Database,
  query: JournalQuery,
): AsyncGenerator<JournalRow[]> {
  let { before } = query;
  do {
    const page = await searchAll(database, { ...query, before }, BATCH);
    yield page.rows;
    before = page.next;
    await setImmediate();
  } while (before !== undefined);
}

/** Counts the calls of the last 24 hours, oldest first. A refusal counts as a failure. */
export function callsByHour(database: Database): HourOfCalls[] {
  const firstHour = Math.floor(Date.now() / HOUR) - 23;
  const counted = database.all<{ hour: number; calls: number; failures: number }>(
    'SELECT * FROM calls_by_hour WHERE hour >= ?',
    firstHour,
  );
  return Array.from({ length: 24 }, (_item, index) => {
    const { calls = 0, failures = 0 } =
      counted.find(({ hour }) => hour === firstHour + index) ?? {};
    return { startsAt: (firstHour + index) * HOUR, calls, failures };
  });
}

function idRange(database: Database): { first?: number; last?: number } {
  const sql = `SELECT coalesce((SELECT min(id) FROM journal), 0) AS first,
                      coalesce((SELECT max(id) FROM journal), 0) AS last`;
  return database.get(sql) ?? {};
}
