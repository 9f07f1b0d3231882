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
  reached: Stage;
  at: number;
  client?: string;
  /** What stopped the attempt, if Gatehouse refused something. */
  problem?: string;
}

const DISCOVERY: [OAuthEventName, Stage][] = [['discovered', 'discovered']];
/** Clients with a metadata document do not register, so asking for consent proves that stage too. */
const PROGRESS: [OAuthEventName, Stage][] = [
  ['client_registered', 'registered'],
  ['consent_requested', 'registered'],
  ['consent_given', 'consented'],
  ['token_issued', 'token issued'],
];
const FAILURES: [OAuthEventName, string][] = [
  ['request_refused', 'A request was refused'],
  ['consent_denied', 'Consent was denied'],
  ['pin_wrong', 'A wrong PIN was entered'],
  ['consent_locked', 'Consent is locked'],
];

type Event = JournalRow & { meaning: string };

/** How far the newest attempt to connect got, as the journal tells it. */
export function lastAttempt(database: Database): ConnectionAttempt | undefined {
  const failure = newestOf(database, FAILURES);
  const progress = newestOf(database, PROGRESS);
  const beforeFailure = failure && newestOf(database, DISCOVERY, failure.id);
  // Connected clients and probes fetch the metadata too. Alone, that is not a new attempt.
  const failedAfterDiscovery = beforeFailure && beforeFailure.id > (progress?.id ?? 0);
  const last = failedAfterDiscovery ? beforeFailure : (progress ?? newestOf(database, DISCOVERY));
  if (!last) return undefined;

  const client = last.client ?? undefined;
  const [firstCall] = last.grant_id
    ? searchJournal(database, { kind: 'call', grantId: last.grant_id, afterId: last.id }, 1)
    : [];
  if (firstCall) return { reached: 'first call', at: firstCall.at, client };
  const isStopped = failure && failure.id > last.id;
  return {
    reached: last.meaning as Stage,
    at: last.at,
    client,
    problem: isStopped ? [failure.meaning, failure.detail].filter(Boolean).join(': ') : undefined,
  };
}

/** Finds the newest event. `doctor`'s test client is skipped, as it would hide the real attempt. */
function newestOf(
  database: Database,
  events: [OAuthEventName, string][],
  beforeId = Number.MAX_SAFE_INTEGER,
): Event | undefined {
  const sql = `SELECT *, ? AS meaning FROM journal WHERE kind = 'oauth' AND tool = ?
               AND id < ? AND client IS NOT 'gatehouse smoke' ORDER BY id DESC LIMIT 1`;
  return events
    .flatMap(([name, meaning]) => database.get<Event>(sql, meaning, name, beforeId) ?? [])
    .sort((left, right) => right.id - left.id)[0];
}
