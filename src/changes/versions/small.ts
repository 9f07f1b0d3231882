import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { errorCode, Failure } from '../../lib/failure.js';
import { explainError } from '../../lib/system-errors.js';
import { connect, Database } from '../../store/database.js';
import { MEGABYTE } from '../limits.js';

const BATCH_BYTES = 2 * MEGABYTE;
const BATCH_FILES = 1000;
const PAGE_ROWS = 500;
const READ = 'SELECT bytes FROM versions WHERE hash = ?';

/**
 * Small saved versions, by hash. A database takes thousands of them far faster than a folder does,
 * and one of their own keeps gatehouse.db small.
 */
export class SmallVersions {
  timesSetAside = 0;
  private readonly path: string;
  private opened?: Database;
  private readonly waiting = new Map<string, Buffer>();
  private waitingBytes = 0;

  constructor(private readonly folder: string) {
    this.path = join(folder, 'small.db');
  }

  /** The bytes are stored by the next `flush` at the latest, in place of any damaged copy. */
  add(hash: string, bytes: Buffer): void {
    if (this.waitingBytes > BATCH_BYTES || this.waiting.size >= BATCH_FILES) this.flush();
    this.waiting.set(hash, bytes);
    this.waitingBytes += bytes.length;
  }

  /** If it fails, the batch keeps waiting, since other changes may count on it too. */
  flush(): void {
    if (this.waiting.size === 0) return;
    this.use((database) =>
      database.durably(() => {
        for (const row of this.waiting) {
          database.run('INSERT OR REPLACE INTO versions VALUES (?, ?)', row);
        }
      }),
    );
    this.waiting.clear();
    this.waitingBytes = 0;
  }

  has(hash: string): boolean {
    const sql = 'SELECT 1 FROM versions WHERE hash = ?';
    return this.waiting.has(hash) || this.use((database) => database.get(sql, hash)) !== undefined;
  }

  read(hash: string): Buffer | undefined {
    return (
      this.waiting.get(hash) ??
      this.use((database) => database.get<{ bytes: Buffer }>(READ, hash)?.bytes)
    );
  }

  /** Looks in the damaged databases, most of whose rows can usually still be read. */
  salvage(hash: string): Buffer | undefined {
    for (const path of this.damagedFiles()) {
      let connection: Sqlite.Database | undefined;
      try {
        connection = new Sqlite(path, { readonly: true });
        const bytes = connection.prepare<[string], Buffer>(READ).pluck().get(hash);
        if (bytes) return bytes;
      } catch (error) {
        if (!(error instanceof Sqlite.SqliteError)) throw error;
      } finally {
        connection?.close();
      }
    }
    return undefined;
  }

  /** The databases that were set aside, newest first. */
  damagedFiles(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    const damaged = names.filter((name) => /^small\.damaged-\d+\.db$/.test(name));
    return damaged.map((name) => join(this.folder, name)).toReversed();
  }

  /** Every hash, a page at a time. */
  *pages(): Iterable<string[]> {
    yield [...this.waiting.keys()];
    const sql = `SELECT hash FROM versions WHERE hash > ? ORDER BY hash LIMIT ${PAGE_ROWS}`;
    for (let last: string | undefined = ''; last !== undefined && existsSync(this.path);) {
      const after: string = last;
      const rows = this.use((database) => database.all<{ hash: string }>(sql, after));
      yield rows.map(({ hash }) => hash);
      last = rows.at(-1)?.hash;
    }
  }

  remove(hashes: string[]): void {
    if (hashes.length === 0) return;
    for (const hash of hashes) this.waiting.delete(hash);
    this.use((database) =>
      database.transaction(() => {
        for (const hash of hashes) database.run('DELETE FROM versions WHERE hash = ?', hash);
      }),
    );
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  /** A damaged database is set aside and a new one begun, or no file could be changed any more. */
  private use<Result>(work: (database: Database) => Result, isRetry = false): Result {
    try {
      return work((this.opened ??= open(this.path)));
    } catch (error) {
      if (isRetry || !/^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '')) {
        throw this.named(error);
      }
      this.setAside();
      return this.use(work, true);
    }
  }

  private setAside(): void {
    this.close();
    const aside = join(this.folder, `small.damaged-${Date.now()}.db`);
    if (existsSync(`${this.path}-wal`)) renameSync(`${this.path}-wal`, `${aside}-wal`);
    rmSync(`${this.path}-shm`, { force: true });
    renameSync(this.path, aside);
    this.timesSetAside += 1;
  }

  /** The usual advice for an SQLite error speaks of the main database. */
  private named(error: unknown): unknown {
    const failure = explainError(error);
    if (!failure?.message.includes('gatehouse.db')) return error;
    return new Failure(failure.code, failure.message.split('gatehouse.db').join(this.path));
  }
}

function open(path: string): Database {
  const connection = connect(path);
  try {
    connection.exec(`
      PRAGMA auto_vacuum = FULL;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      PRAGMA fullfsync = ON;
      PRAGMA cache_size = -2000;
      PRAGMA journal_size_limit = ${8 * MEGABYTE};
      CREATE TABLE IF NOT EXISTS versions (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;`);
  } catch (error) {
    connection.close();
    throw error;
  }
  return new Database(connection);
}
