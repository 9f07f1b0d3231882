import { DAY } from '../lib/durations.js';
import { newSecret, sha256 } from '../lib/secrets.js';
import type { Database } from '../store/database.js';
import { type Grant, type Grants, IDLE_DAYS } from './grants.js';

const MAX_BRANCHES = 16;

export interface IssuedRefreshToken {
  token: string;
  /** The token's row. Its access token carries this, and using that proves the reply arrived. */
  branch: number;
}

export type Rotation =
  | { result: 'rotated' | 'repeated' | 'lost_reply'; grant: Grant; issued: IssuedRefreshToken }
  | { result: 'invalid' | 'reused' };

interface TokenRow {
  id: number;
  grant_id: string;
  used_at: number | null;
  spent_at: number | null;
  retired: 'crowded_out' | 'lost' | null;
}

/**
 * Rotating refresh tokens, stored as hashes. Clients refresh in parallel and lose replies, so a
 * spent token stays good for a grace period, and each answer to it starts a branch of its own.
 */
export class RefreshTokens {
  constructor(
    private readonly database: Database,
    private readonly grants: Grants,
    private readonly graceMs: number,
  ) {}

  issue(grantId: string, parentId: number | null = null): IssuedRefreshToken {
    const token = newSecret();
    return this.database.durably(() => {
      this.database.run(
        `UPDATE refresh_tokens SET retired = 'crowded_out' WHERE id IN (
           SELECT id FROM refresh_tokens WHERE grant_id = ? AND spent_at IS NULL AND retired IS NULL
           ORDER BY id DESC LIMIT -1 OFFSET ?)`,
        grantId,
        MAX_BRANCHES - 1,
      );
      const { lastInsertRowid } = this.database.run(
        'INSERT INTO refresh_tokens (hash, grant_id, parent_id) VALUES (?, ?, ?)',
        sha256(token),
        grantId,
        parentId,
      );
      return { token, branch: Number(lastInsertRowid) };
    });
  }

  /** The live grant behind a token, whether or not the token is spent. */
  grantOf(token: string): Grant | undefined {
    const row = this.find(token);
    return row && this.grants.findLive(row.grant_id);
  }

  rotate(token: string): Rotation {
    return this.database.durably((): Rotation => {
      const row = this.find(token);
      const grant = row && this.grants.findLive(row.grant_id);
      if (!row || !grant) return { result: 'invalid' };
      if (row.retired) {
        this.markUsed(row);
        return { result: 'invalid' };
      }

      const result = this.classifyUse(row);
      if (result === 'reused') {
        this.grants.revoke([grant.id], 'refresh_reuse');
        return { result };
      }
      if (result === 'lost_reply') {
        this.database.run("UPDATE refresh_tokens SET retired = 'lost' WHERE parent_id = ?", row.id);
      }
      if (result !== 'repeated') {
        this.database.run(
          'UPDATE refresh_tokens SET spent_at = @now, used_at = coalesce(used_at, @now) WHERE id = @id',
          { now: Date.now(), id: row.id },
        );
      }
      this.grants.touch(grant);
      return { result, grant, issued: this.issue(grant.id, row.id) };
    });
  }

  /** Records that a branch's access token arrived. False if it was already marked as lost. */
  confirmDelivery(branch: number): boolean {
    const row = this.database.get<TokenRow>('SELECT * FROM refresh_tokens WHERE id = ?', branch);
    if (row) this.markUsed(row);
    return row !== undefined && row.retired !== 'lost';
  }

  /** Spent tokens are kept to detect their reuse, for as long as a grant may lie idle. */
  prune(): void {
    this.database.run(
      `DELETE FROM refresh_tokens WHERE spent_at < ?
         OR (retired IS NOT NULL AND parent_id NOT IN (SELECT id FROM refresh_tokens))`,
      Date.now() - IDLE_DAYS * DAY,
    );
  }

  private markUsed({ id, used_at: usedAt }: TokenRow): void {
    if (usedAt !== null) return;
    this.database.runUrgently('UPDATE refresh_tokens SET used_at = ? WHERE id = ?', Date.now(), id);
  }

  private classifyUse(row: TokenRow): 'rotated' | 'repeated' | 'lost_reply' | 'reused' {
    if (row.spent_at === null) return 'rotated';
    if (Date.now() - row.spent_at < this.graceMs) return 'repeated';
    const usedChild = this.database.get(
      'SELECT 1 FROM refresh_tokens WHERE parent_id = ? AND used_at IS NOT NULL',
      row.id,
    );
    return usedChild ? 'reused' : 'lost_reply';
  }

  private find(token: string): TokenRow | undefined {
    return this.database.get<TokenRow>(
      'SELECT * FROM refresh_tokens WHERE hash = ?',
      sha256(token),
    );
  }
}

/** Grants whose token was used after being marked as lost, so two parties may hold tokens. */
export function contestedGrantIds(database: Database, since: number): string[] {
  const sql = `SELECT DISTINCT grant_id AS id FROM refresh_tokens WHERE retired = 'lost' AND used_at >= ?`;
  return database.all<{ id: string }>(sql, since).map(({ id }) => id);
}
