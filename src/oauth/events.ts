import type { Ending, JournalEvent } from '../journal/entry.js';
import type { Journal } from '../journal/journal.js';
import { MINUTE } from '../lib/durations.js';

const ANONYMOUS_PER_MINUTE = 20;

export type OAuthEventName =
  | 'discovered'
  | 'client_registered'
  | 'consent_requested'
  | 'consent_given'
  | 'consent_denied'
  | 'consent_locked'
  | 'pin_wrong'
  | 'github_sign_in'
  | 'token_issued'
  | 'token_refreshed'
  | 'request_refused'
  | 'access_refused';

type Details = Pick<JournalEvent, 'client' | 'grantId'> & Partial<Ending>;

/** Journals sign-in events. Anyone can cause some of them, so those are capped for each kind. */
export class OAuthEvents {
  private readonly counts = new Map<OAuthEventName, number>();
  private minute = 0;

  constructor(private readonly journal: Journal) {}

  record(name: OAuthEventName, { client, grantId, outcome = 'ok', detail }: Details = {}): void {
    this.journal.record({ kind: 'oauth', tool: name, client, grantId }, { outcome, detail });
  }

  recordAnonymous(name: OAuthEventName, { client, outcome = 'ok', detail }: Details = {}): void {
    const minute = Math.floor(Date.now() / MINUTE);
    if (minute !== this.minute) this.counts.clear();
    this.minute = minute;
    const count = (this.counts.get(name) ?? 0) + 1;
    this.counts.set(name, count);
    if (count > ANONYMOUS_PER_MINUTE) return;
    const isLast = count === ANONYMOUS_PER_MINUTE;
    const note = isLast ? `${detail ?? ''} (more this minute are not recorded)`.trim() : detail;
    this.journal.recordSoon({ kind: 'oauth', tool: name, client }, { outcome, detail: note });
  }
}
