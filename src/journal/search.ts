import type { Database } from '../store/database.js';
import type { JournalRow, Kind, Outcome } from './entry.js';

export interface JournalFilter {
  kind?: Kind;
  tool?: string;
  outcome?: Outcome;
  grantId?: string;
  conversation?: string;
  text?: string;
  since?: number;
  afterId?: number;
  beforeId?: number;
  /** Bounds how far back a search looks. */
  fromId?: number;
}

const CONDITIONS: Record<keyof JournalFilter, string> = {
  kind: 'kind = @kind',
  tool: 'tool = @tool',
  outcome: 'outcome = @outcome',
  grantId: 'grant_id = @grantId',
  conversation: 'conversation = @conversation',
  text: `instr(lower(concat_ws(' ', tool, client, arguments, detail)), lower(@text))`,
  since: 'at >= @since',
  afterId: 'id > @afterId',
  beforeId: 'id < @beforeId',
  fromId: 'id >= @fromId',
};

/** The newest matching rows, newest first; or with `afterId`, the rows that follow it, in order. */
export function searchJournal(
  database: Database,
  filter: JournalFilter,
  limit: number,
): JournalRow[] {
  const names = (Object.keys(CONDITIONS) as (keyof JournalFilter)[]).filter(
    (name) => filter[name] !== undefined,
  );
  const where = names.map((name) => CONDITIONS[name]).join(' AND ') || 'TRUE';
  const order = filter.afterId === undefined ? 'DESC' : 'ASC';
  return database.all<JournalRow>(
    `SELECT * FROM journal WHERE ${where} ORDER BY id ${order} LIMIT @limit`,
    { ...filter, limit },
  );
}
