import type { Caller } from '../../../calls/tool.js';
import { DAY, MINUTE } from '../../../lib/durations.js';
import { Failure } from '../../../lib/failure.js';
import { newId } from '../../../lib/secrets.js';
import { shorten } from '../../../lib/text.js';
import { type ColumnCipher, UNREADABLE } from '../encryption.js';
import type { Database } from '../../../store/database.js';

/** A request must fit in one reply. */
export const MAX_REQUEST_CHARACTERS = 18_000;
export const CLAIM_MINUTES = 30;
const MAX_OPEN = 100;
const KEPT_MS = 30 * DAY;

type Ending = 'done' | 'blocked' | 'cancelled';

export interface Handoff {
  id: string;
  requestId: string;
  text: string;
  status: 'queued' | 'claimed' | Ending;
  /** The client that claimed it last. */
  client: string | null;
  progress: string | null;
  report: string | null;
  createdAt: number;
  updatedAt: number;
}

const SELECT = `SELECT id, request_id AS requestId, text, claim_client AS client, progress, report,
  created_at AS createdAt, updated_at AS updatedAt,
  coalesce(ending, iif(claim_grant IS NOT NULL AND updated_at > @now - ${CLAIM_MINUTES * MINUTE},
    'claimed', 'queued')) AS status
  FROM handoffs`;

export function isOpen({ status }: Handoff): boolean {
  return status === 'queued' || status === 'claimed';
}

export function titleOf({ text }: Handoff): string {
  return shorten(text.trim().split(/\r?\n/, 1)[0] ?? '', 100);
}

/** Work that local programs have queued for a conversation. */
export class Handoffs {
  constructor(
    private readonly database: Database,
    private readonly cipher: ColumnCipher,
  ) {}

  /** Queues a request, or joins the one that already has this id. */
  submit(requestId: string, text: string): { handoff: Handoff; joined: boolean } {
    const [earlier] = this.select('WHERE request_id = @requestId', { requestId });
    if (earlier?.text === text) return { handoff: earlier, joined: true };
    if (earlier) {
      throw new Failure(
        'request_id_in_use',
        `The request id "${requestId}" was used for a different text. Choose a new id.`,
      );
    }
    if (this.open().length >= MAX_OPEN) {
      throw new Failure('too_many', `${MAX_OPEN} hand-offs are open already. Cancel some first.`);
    }
    const id = newId('handoff');
    this.write(
      `INSERT INTO handoffs (id, request_id, text, created_at, updated_at)
       VALUES (@id, @requestId, @text, @now, @now)`,
      { id, requestId, text: this.cipher.encrypt(text) },
    );
    return { handoff: this.get(id), joined: false };
  }

  /** By its own id, or by the sender's request id. */
  get(id: string): Handoff {
    const [handoff] = this.select('WHERE @id IN (id, request_id) ORDER BY id = @id DESC', { id });
    if (handoff) return handoff;
    throw new Failure('not_found', `There is no hand-off "${shorten(id, 100)}". List them first.`);
  }

  /** Oldest first. */
  open(): Handoff[] {
    return this.select('WHERE ending IS NULL ORDER BY rowid').filter(isOpen);
  }

  /** Open ones first, then the newest. */
  recent(): Handoff[] {
    return this.select('ORDER BY ending IS NULL DESC, rowid DESC LIMIT 200');
  }

  /** Also true after the claim has lapsed, for as long as nobody else has taken it. */
  wasClaimedBy(id: string, { grant, conversation }: Caller): boolean {
    const sql =
      'SELECT 1 FROM handoffs WHERE id = ? AND claim_grant = ? AND claim_conversation IS ?';
    return this.database.get(sql, id, grant.id, conversation ?? null) !== undefined;
  }

  /** Takes or renews the claim. */
  claim(id: string, { grant, conversation }: Caller, progress?: string): void {
    this.write(
      `UPDATE handoffs SET claim_grant = @grant, claim_conversation = @conversation,
         claim_client = @client, progress = coalesce(@progress, progress), updated_at = @now
       WHERE id = @id`,
      {
        id,
        grant: grant.id,
        client: grant.clientName,
        conversation,
        progress: progress && this.cipher.encrypt(progress),
      },
    );
  }

  end(id: string, ending: Ending, report?: string): void {
    this.write(
      `UPDATE handoffs SET ending = @ending, report = @report, updated_at = @now
       WHERE id = @id AND ending IS NULL`,
      { id, ending, report: report && this.cipher.encrypt(report) },
    );
  }

  releaseClaimsOf(grantId: string): void {
    this.database.run('UPDATE handoffs SET claim_grant = NULL WHERE claim_grant = ?', grantId);
  }

  prune(): void {
    const sql = 'DELETE FROM handoffs WHERE ending IS NOT NULL AND updated_at < ?';
    this.database.run(sql, Date.now() - KEPT_MS);
  }

  private select(clauses: string, values: object = {}): Handoff[] {
    const rows = this.database.all<Handoff>(`${SELECT} ${clauses}`, { ...values, now: Date.now() });
    return rows.map((row) => this.decrypt(row));
  }

  /** A request that cannot be decrypted counts as cancelled, so that nobody claims it. */
  private decrypt(row: Handoff): Handoff {
    const read = (stored: string | null): string | null =>
      stored && (this.cipher.decrypt(stored) ?? UNREADABLE);
    const text = this.cipher.decrypt(row.text);
    const status = text === undefined && isOpen(row) ? 'cancelled' : row.status;
    return {
      ...row,
      status,
      text: text ?? UNREADABLE,
      progress: read(row.progress),
      report: read(row.report),
    };
  }

  private write(sql: string, values: object): void {
    this.database.durably(() => this.database.run(sql, { ...values, now: Date.now() }));
  }
}
