import { existsSync } from 'node:fs';
import { connect, Database } from '../store/database.js';
import { MEGABYTE } from './limits.js';

const BATCH_BYTES = 2 * MEGABYTE;
const BATCH_FILES = 1000;

/**
 * Small saved versions, by hash. A database takes thousands of them far faster than a folder does,
 * and one of their own keeps gatehouse.db small.
 */
export class SmallVersions {
  private opened?: Database;
  private readonly waiting = new Map<string, Buffer>();
  private waitingBytes = 0;

  constructor(private readonly path: string) {}

  /** The bytes are stored by the next `flush` at the latest. */
  add(hash: string, bytes: Buffer): void {
    if (this.waitingBytes > BATCH_BYTES || this.waiting.size >= BATCH_FILES) this.flush();
    this.waiting.set(hash, bytes);
    this.waitingBytes += bytes.length;
  }

  /** If it fails, the batch keeps waiting, since other changes may count on it too. */
  flush(): void {
    if (this.waiting.size > 0) {
      this.database.durably(() => {
        for (const row of this.waiting) {
          this.database.run('INSERT OR IGNORE INTO versions VALUES (?, ?)', row);
        }
      });
    }
    this.waiting.clear();
    this.waitingBytes = 0;
  }

  has(hash: string): boolean {
    const sql = 'SELECT 1 FROM versions WHERE hash = ?';
    return this.waiting.has(hash) || this.database.get(sql, hash) !== undefined;
  }

  read(hash: string): Buffer | undefined {
    const sql = 'SELECT bytes FROM versions WHERE hash = ?';
    return this.waiting.get(hash) ?? this.database.get<{ bytes: Buffer }>(sql, hash)?.bytes;
  }

  hashes(): string[] {
    const sql = 'SELECT hash FROM versions';
    const rows = existsSync(this.path) ? this.database.all<{ hash: string }>(sql) : [];
    return [...this.waiting.keys(), ...rows.map(({ hash }) => hash)];
  }

  remove(hashes: string[]): void {
    if (hashes.length === 0) return;
    this.database.transaction(() => {
      for (const hash of hashes) {
        this.waiting.delete(hash);
        this.database.run('DELETE FROM versions WHERE hash = ?', hash);
      }
    });
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private get database(): Database {
    return (this.opened ??= open(this.path));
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
