import type { Database } from '../../store/database.js';
import { inBatches } from '../batches.js';
import { MAX_KEPT_MS } from '../limits.js';

/**
 * The saved versions that the database knows of. One that it did not save itself may belong to a
 * database that was moved aside, so it is kept for as long as that database's history would last.
 */
export class VersionLedger {
  constructor(private readonly database: Database) {}

  async addOwn(hashes: string[]): Promise<void> {
    for await (const batch of inBatches(hashes)) this.insert(batch, 0);
  }

  /** Notes the unknown versions among these, and gives those that may go once nothing needs them. */
  removable(hashes: string[]): string[] {
    const sql = 'SELECT kept_until AS until FROM saved_versions WHERE hash = ?';
    const untils = hashes.map((hash) => this.database.get<{ until: number }>(sql, hash)?.until);
    const unknown = hashes.filter((_, index) => untils[index] === undefined);
    if (unknown.length > 0) this.insert(unknown, Date.now() + MAX_KEPT_MS);
    return hashes.filter((_, index) => (untils[index] ?? Infinity) < Date.now());
  }

  remove(hashes: string[]): void {
    if (hashes.length === 0) return;
    const sql = 'DELETE FROM saved_versions WHERE hash IN (SELECT value FROM json_each(?))';
    this.database.run(sql, JSON.stringify(hashes));
  }

  /** Every hash, a page at a time. */
  *pages(): Iterable<string[]> {
    const sql = 'SELECT hash FROM saved_versions WHERE hash > ? ORDER BY hash LIMIT 500';
    for (let last: string | undefined = ''; last !== undefined;) {
      const rows: { hash: string }[] = this.database.all(sql, last);
      yield rows.map(({ hash }) => hash);
      last = rows.at(-1)?.hash;
    }
  }

  private insert(hashes: string[], keptUntil: number): void {
    const sql = 'INSERT OR IGNORE INTO saved_versions SELECT value, ? FROM json_each(?)';
    this.database.run(sql, keptUntil, JSON.stringify(hashes));
  }
}
