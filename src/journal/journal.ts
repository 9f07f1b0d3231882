import { setImmediate } from 'node:timers/promises';
import { DAY, SECOND } from '../lib/durations.js';
import { diskFull } from '../lib/system-errors.js';
import { shorten } from '../lib/text.js';
import type { Database } from '../store/database.js';
import { isOutOfSpace } from '../store/spare-space.js';
import type { Ending, JournalEvent, JournalRow } from './entry.js';
import type { Redactor } from './redactor.js';

const RETENTION = { days: 90, rows: 1_000_000, anonymousRows: 5000 };
const MAX_TEXT = 1000;
const MAX_ARGUMENTS = 4000;
const BATCH_DELAY_MS = 100;
const MAX_BATCH = 10_000;
/** A batch must fit within the quota that one transaction gets on a full disk. */
const ROWS_AT_ONCE = 32;
const PRUNE_STEP = 500;
const COUNT_STEP = 10_000;

type NewRow = Omit<JournalRow, 'id'>;

/** Writes the record of calls, sign-ins and the owner's decisions. */
export class Journal {
  private readonly batch: NewRow[] = [];
  private batchTimer?: NodeJS.Timeout;
  private backlogId?: number;
  private dropped = 0;

  constructor(
    private readonly database: Database,
    private readonly redactor: Redactor,
    private readonly onError: (error: unknown) => void = () => {},
  ) {}

  /** Records a change before it starts. Throws if it cannot, so that the change does not happen. */
  start(event: JournalEvent): number {
    this.flush();
    return this.add(event, { outcome: 'running' });
  }

  finish(id: number, ending: Ending): void {
    this.database.runUrgently(
      'UPDATE journal SET outcome = ?, detail = ?, duration_ms = ? WHERE id = ?',
      ending.outcome,
      this.text(ending.detail, MAX_TEXT),
      ending.durationMs ?? null,
      id,
    );
  }

  record(event: JournalEvent, ending: Ending = { outcome: 'ok' }): void {
    this.flush();
    this.add(event, ending);
  }

  /** Records an event that changed nothing, in a batch that is written a moment later. */
  recordSoon(event: JournalEvent, ending: Ending): void {
    if (this.batch.length >= MAX_BATCH) this.flush();
    if (this.batch.length >= MAX_BATCH) this.dropped++;
    else this.batch.push(this.toRow(event, ending));
    this.flushAfter(BATCH_DELAY_MS);
  }

  /** Writes the batch. On a full disk it waits, to leave space for stopping and revoking. */
  flush(): void {
    // Inside a caller's transaction, a rollback would lose these rows.
    if (this.database.connection.inTransaction) return;
    while (this.batch.length > 0) {
      const rows = this.batch.slice(0, ROWS_AT_ONCE);
      try {
        if (this.database.reserve?.isLow) throw diskFull();
        this.database.transaction(() => rows.forEach((row) => this.insert(row)));
      } catch (error) {
        if (!isOutOfSpace(error)) throw error;
        this.flushAfter(SECOND);
        return this.noteBacklog();
      }
      this.batch.splice(0, rows.length);
    }
    this.endBacklog();
  }

  private flushAfter(delayMs: number): void {
    if (this.batchTimer) return;
    this.batchTimer = setTimeout(() => {
      this.batchTimer = undefined;
      try {
        if (this.database.connection.open) this.flush();
      } catch (error) {
        this.onError(error);
      }
    }, delayMs).unref();
  }

  /** Marks the calls that were running when the last gateway died, whose outcome is unknown. */
  markInterrupted(): void {
    this.database.runUrgently("UPDATE journal SET outcome = 'unknown' WHERE outcome = 'running'");
  }

  /** Deletes old rows in small batches, so that calls are served in between. */
  async prune(signal?: AbortSignal): Promise<void> {
    const deleteInSteps = async (sql: string, bound: number): Promise<void> => {
      while (!signal?.aborted && this.database.run(sql, bound).changes > 0) await setImmediate();
    };
    // Anonymous events have their own limit, so that they cannot push out the owner's history. PIN
    // events have no grant either, but the consent lock keeps them few. The index is named because
    // SQLite would pick the one by grant, and read every row that has none.
    const anonymous = `DELETE FROM journal WHERE id IN (
      SELECT id FROM journal INDEXED BY journal_anonymous WHERE kind = 'oauth' AND grant_id IS NULL
        AND tool NOT IN ('consent_given', 'pin_wrong', 'consent_locked')
      ORDER BY id DESC LIMIT ${PRUNE_STEP} OFFSET ?)`;
    await deleteInSteps(anonymous, RETENTION.anonymousRows);
    // Deletion stops at the first recent row, so that a once wrong clock cannot delete newer ones.
    const old = `WITH oldest AS (SELECT id, at FROM journal ORDER BY id LIMIT ${PRUNE_STEP})
      DELETE FROM journal
      WHERE id <= coalesce((SELECT min(id) - 1 FROM oldest WHERE at >= ?), (SELECT max(id) FROM oldest))`;
    await deleteInSteps(old, Date.now() - RETENTION.days * DAY);
    const surplus = `DELETE FROM journal WHERE id IN (
      SELECT id FROM journal WHERE id < ? ORDER BY id LIMIT ${PRUNE_STEP})`;
    await deleteInSteps(surplus, await this.oldestIdToKeep());
  }

  private async oldestIdToKeep(): Promise<number> {
    const span = 'SELECT (SELECT max(id) FROM journal) - (SELECT min(id) FROM journal) AS ids';
    if ((this.database.get<{ ids: number }>(span)?.ids ?? 0) < RETENTION.rows) return 0;
    const sql = `SELECT id FROM journal WHERE id < ? ORDER BY id DESC LIMIT 1 OFFSET ${COUNT_STEP - 1}`;
    let id = Number.MAX_SAFE_INTEGER;
    for (let counted = 0; counted < RETENTION.rows && id > 0; counted += COUNT_STEP) {
      id = this.database.get<{ id: number }>(sql, id)?.id ?? 0;
      await setImmediate();
    }
    return id;
  }

  /** Records the delay in one row, so that the gap shows even if the batch is never written. */
  private noteBacklog(): void {
    const detail =
      'The disk is full. Calls that change nothing are recorded once there is space, unless Gatehouse stops first.';
    this.backlogId ??= this.add(
      { kind: 'owner', tool: 'journal_delayed' },
      { outcome: 'running', detail },
    );
  }

  private endBacklog(): void {
    if (this.backlogId === undefined) return;
    const detail = `The disk was full, so calls that changed nothing were recorded late. Not recorded: ${this.dropped}.`;
    this.finish(this.backlogId, { outcome: this.dropped > 0 ? 'failed' : 'ok', detail });
    this.backlogId = undefined;
    this.dropped = 0;
  }

  private add(event: JournalEvent, ending: Ending): number {
    const write = (): number => this.insert(this.toRow(event, ending));
    return event.kind === 'owner' ? this.database.urgently(write) : write();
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
