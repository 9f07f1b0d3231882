import { DAY } from '../lib/durations.js';
import { shorten } from '../lib/text.js';
import type { Database } from '../store/database.js';
import type { Ending, JournalEvent, JournalRow } from './entry.js';
import type { Redactor } from './redactor.js';

const RETENTION = { days: 90, rows: 1_000_000, anonymousRows: 5000 };
const MAX_TEXT = 1000;
const MAX_ARGUMENTS = 4000;
const BATCH_DELAY_MS = 100;
const MAX_BATCH = 10_000;

type NewRow = Omit<JournalRow, 'id'>;

/** Writes the record of calls, sign-ins and the owner's decisions. */
export class Journal {
  private batch: NewRow[] = [];
  private batchTimer?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly redactor: Redactor,
    private readonly onError: (error: unknown) => void = () => {},
  ) {}

  /** Records a change before it starts. Throws if it cannot, so that the change does not happen. */
  start(event: JournalEvent): number {
    this.flush();
    return this.insert(this.toRow(event, { outcome: 'running' }));
  }

  finish(id: number, ending: Ending): void {
    this.database.run(
      'UPDATE journal SET outcome = ?, detail = ?, duration_ms = ? WHERE id = ?',
      ending.outcome,
      this.text(ending.detail, MAX_TEXT),
      ending.durationMs ?? null,
      id,
    );
  }

  record(event: JournalEvent, ending: Ending = { outcome: 'ok' }): void {
    this.flush();
    this.insert(this.toRow(event, ending));
  }

  /** For what changed nothing: written with its neighbours a moment later. */
  recordSoon(event: JournalEvent, ending: Ending): void {
    if (this.batch.length >= MAX_BATCH) this.flush();
    this.batch.push(this.toRow(event, ending));
    if (this.batchTimer) return;
    this.batchTimer = setTimeout(() => {
      this.batchTimer = undefined;
      try {
        this.flush();
      } catch (error) {
        this.onError(error);
      }
    }, BATCH_DELAY_MS).unref();
  }

  flush(): void {
    if (this.batch.length === 0) return;
    this.database.transaction(() => this.batch.forEach((row) => this.insert(row)));
    this.batch = [];
  }

  /** At start-up: whatever was running when the last gateway died may or may not have happened. */
  markInterrupted(): void {
    this.database.run("UPDATE journal SET outcome = 'unknown' WHERE outcome = 'running'");
  }

  prune(): void {
    // Strangers get their own allowance, so that they cannot push the owner's history out.
    // The PIN's events have no grant either, but the consent lock keeps them few.
    this.database.run(
      `DELETE FROM journal WHERE id IN (
         SELECT id FROM journal WHERE kind = 'oauth' AND grant_id IS NULL
           AND tool NOT IN ('consent_given', 'pin_wrong', 'consent_locked')
         ORDER BY id DESC LIMIT -1 OFFSET ?)`,
      RETENTION.anonymousRows,
    );
    const firstRecent = this.database.get<{ id: number }>(
      'SELECT id FROM journal WHERE at >= ? ORDER BY id LIMIT 1',
      Date.now() - RETENTION.days * DAY,
    );
    this.database.run('DELETE FROM journal WHERE id < ?', firstRecent?.id ?? Infinity);
    this.database.run(
      `DELETE FROM journal
       WHERE (SELECT max(id) FROM journal) - (SELECT min(id) FROM journal) >= @rows
         AND id <= (SELECT id FROM journal ORDER BY id DESC LIMIT 1 OFFSET @rows)`,
      { rows: RETENTION.rows },
    );
  }

  private insert(row: NewRow): number {
    const { lastInsertRowid } = this.database.run(
      `INSERT INTO journal
         (at, kind, tool, outcome, grant_id, client, conversation, arguments, detail, duration_ms)
       VALUES (@at, @kind, @tool, @outcome, @grant_id, @client, @conversation, @arguments, @detail,
               @duration_ms)`,
      row,
    );
    return Number(lastInsertRowid);
  }

  private toRow(event: JournalEvent, ending: Ending): NewRow {
    return {
      at: Date.now(),
      kind: event.kind,
      tool: this.redactor.summarizeText(event.tool, 128),
      outcome: ending.outcome,
      grant_id: event.grantId ?? null,
      client: this.text(event.client, 200),
      conversation: this.text(event.conversation, 200),
      arguments: this.boundedJson(event.arguments),
      detail: this.text(ending.detail, MAX_TEXT),
      duration_ms: ending.durationMs ?? null,
    };
  }

  private text(value: string | undefined, maxLength: number): string | null {
    return value ? this.redactor.summarizeText(value, maxLength) : null;
  }

  private boundedJson(value: unknown): string | null {
    if (value === undefined) return null;
    const json = JSON.stringify(this.redactor.summarize(value, MAX_TEXT));
    if (json.length <= MAX_ARGUMENTS) return json;
    return JSON.stringify({ shortened: shorten(json, MAX_ARGUMENTS / 2) });
  }
}
