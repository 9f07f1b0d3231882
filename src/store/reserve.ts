import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { diskFull } from '../lib/system-errors.js';
import { isDiskFull, isOutOfSpace, padFile, sizeOf, SpareSpace } from './spare-space.js';

const PAGE_BYTES = 4096;
const FREE_PAGES = { filled: 512, refillBelow: 384, urgentOnly: 256 };
const MAX_PAGES_AT_ONCE = 64;
const LOG_BYTES = 256 * PAGE_BYTES;

/**
 * Space kept inside the database's own files, where a program that fills the disk cannot take it:
 * free pages in the main file, and a write-ahead log that is long enough to be written over.
 */
export class Reserve {
  private readonly folder: string;
  private readonly counters: Record<'free' | 'all', Sqlite.Statement>;
  private isLogPadded = false;

  constructor(private readonly connection: Sqlite.Database) {
    this.folder = dirname(connection.name);
    const counter = (name: string): Sqlite.Statement =>
      connection.prepare(`PRAGMA ${name}`).pluck();
    this.counters = { free: counter('freelist_count'), all: counter('page_count') };
  }

  get isDiskFull(): boolean {
    return isDiskFull(this.folder);
  }

  /** True when little is left for writes that are not urgent. */
  get isLow(): boolean {
    return this.isDiskFull && this.pages('free') < FREE_PAGES.urgentOnly + MAX_PAGES_AT_ONCE;
  }

  /** Runs a write, and retries it when space runs out. The write must be atomic. */
  write<Result>(work: () => Result, isUrgent: boolean): Result {
    const attempt = (): Result =>
      this.isDiskFull ? this.writeWithinQuota(work, isUrgent) : work();
    // The first retry only rewinds the log. The second frees space, for copy-on-write disks.
    const fallbacks = [
      () => true,
      () => isUrgent && new SpareSpace(this.folder).release(LOG_BYTES),
    ];
    for (;;) {
      try {
        return attempt();
      } catch (error) {
        const isFromSqlite = error instanceof Error && error.name === 'SqliteError';
        if (!isFromSqlite || !isOutOfSpace(error) || !fallbacks.shift()?.()) throw error;
        this.rewindLog();
      }
    }
  }

  /** Refills the reserve. It never throws, since the write before it has already succeeded. */
  refill(): void {
    try {
      if (!this.isLogPadded) this.padLog();
      if (this.pages('free') >= FREE_PAGES.refillBelow || this.isDiskFull) return;
      // Pages that are freed in the transaction which took them would never reach the file.
      this.connection.exec(`
        CREATE TABLE IF NOT EXISTS padding AS SELECT randomblob(${FREE_PAGES.filled * PAGE_BYTES});
        DROP TABLE IF EXISTS padding`);
      this.connection.pragma('wal_checkpoint(PASSIVE)');
    } catch {
      // The disk filled just now, or another process holds the lock.
    }
  }

  private writeWithinQuota<Result>(work: () => Result, isUrgent: boolean): Result {
    const used = (): number => this.pages('all') - this.pages('free');
    const limited = this.connection.transaction(() => {
      const before = used();
      const result = work();
      const taken = used() - before;
      const isOverQuota = !isUrgent && this.pages('free') < FREE_PAGES.urgentOnly;
      if (taken > MAX_PAGES_AT_ONCE || (taken > 0 && isOverQuota)) throw diskFull();
      return result;
    });
    return limited.immediate();
  }

  /** Once the log has been copied into the main file, SQLite writes it from its start again. */
  private rewindLog(): void {
    try {
      this.connection.pragma('wal_checkpoint(RESTART)');
    } catch (error) {
      if (!isOutOfSpace(error)) throw error;
    }
  }

  /** SQLite ignores what follows the log's last valid frame. The lock keeps other writers out. */
  private padLog(): void {
    const log = `${this.connection.name}-wal`;
    if (sizeOf(log) < LOG_BYTES) {
      this.connection.transaction(() => padFile(log, LOG_BYTES)).immediate();
    }
    this.isLogPadded = sizeOf(log) >= LOG_BYTES;
  }

  private pages(kind: 'free' | 'all'): number {
    return this.counters[kind].get() as number;
  }
}
