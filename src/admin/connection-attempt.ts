import type { JournalRow } from '../journal/entry.js';
import { searchJournal } from '../journal/search.js';
import type { OAuthEventName } from '../oauth/events.js';
import type { Database } from '../store/database.js';

export const STAGES = [
  'discovered',
  'registered',
  'consented',
  'token issued',
  'first call',
] as const;
export type Stage = (typeof STAGES)[number];

export interface ConnectionAttempt {
  /** The furthest stage. */
  reached: Stage;
  at: number;
  client?: string;
  /** What stopped it, if Gatehouse refused something. */
  problem?: string;
}

/** Clients with a metadata document do not register, so asking for consent proves that stage too. */
const PROGRESS: [OAuthEventName, Stage][] = [
  ['client_registered', 'registered'],
  ['consent_requested', 'registered'],
  ['consent_given', 'consented'],
  ['token_issued', 'token issued'],
];
const SETBACKS: [OAuthEventName, string][] = [
  ['request_refused', 'A request was refused'],
  ['consent_denied', 'Consent was denied'],
  ['pin_wrong', 'A wrong PIN was entered'],
  ['consent_locked', 'Consent is locked'],
];

type Event = JournalRow & { meaning: string };

/** How far the newest attempt to connect got, as the journal tells it. */
export function lastAttempt(database: Database): ConnectionAttempt | undefined {
  const discovery = newestOf(database, [['discovered', 'discovered']]);
  const setback = newestOf(database, SETBACKS);
  const progress = newestOf(database, PROGRESS);
  // Connected clients and probes fetch the metadata too. Alone, that is not a new attempt.
  const failedAfterDiscovery =
    discovery && setback && setback.id > discovery.id && discovery.id > (progress?.id ?? 0);
  const last = failedAfterDiscovery ? discovery : (progress ?? discovery);
  if (!last) return undefined;

  const client = last.client ?? undefined;
  const [firstCall] = last.grant_id
    ? searchJournal(database, { kind: 'call', grantId: last.grant_id, afterId: last.id }, 1)
    : [];
  if (firstCall) return { reached: 'first call', at: firstCall.at, client };
  const isStopped = setback && setback.id > last.id;
  return {
    reached: last.meaning as Stage,
    at: last.at,
    client,
    problem: isStopped ? [setback.meaning, setback.detail].filter(Boolean).join(': ') : undefined,
  };
}

function newestOf(database: Database, events: [OAuthEventName, string][]): Event | undefined {
  const sql = `SELECT *, ? AS meaning FROM journal WHERE kind = 'oauth' AND tool = ?
               ORDER BY id DESC LIMIT 1`;
  return events
    .flatMap(([name, meaning]) => database.get<Event>(sql, meaning, name) ?? [])
    .sort((left, right) => right.id - left.id)[0];
}
