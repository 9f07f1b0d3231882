import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { Failure } from '../../platform/failure.js';
import { createPrivateFolder } from '../../platform/private-files.js';
import { Database } from '../../store/database.js';
import { MEGABYTE } from '../limits.js';

const BATCH_BYTES = 2 * MEGABYTE;
const BATCH_FILES = 500;

/**
 * The bytes of checkpointed files, each stored once under its SHA-256. They have a database of their
 * own: it takes thousands of small files far faster than a folder, and keeps gatehouse.db small.
 */
export class Contents {
  private opened?: Database;
  private readonly waiting = new Map<string, Buffer>();
  private waitingBytes = 0;

  constructor(private readonly path: string) {}

  /** The bytes are stored by the next `flush` at the latest. */
  add(hash: string, bytes: Buffer): void {
    this.waiting.set(hash, bytes);
    this.waitingBytes += bytes.length;
    if (this.waitingBytes > BATCH_BYTES || this.waiting.size > BATCH_FILES) this.flush();
  }

  flush(): void {
    const batch = [...this.waiting];
    this.waiting.clear();
    this.waitingBytes = 0;
    if (batch.length === 0) return;
    this.database.transaction(() => {
      for (const row of batch)
        this.database.run('INSERT OR IGNORE INTO contents VALUES (?, ?)', row);
    });
  }

  read(hash: string): Buffer {
    const row = this.database.get<{ bytes: Buffer }>(
      'SELECT bytes FROM contents WHERE hash = ?',
      hash,
    );
    if (row) return row.bytes;
    throw new Failure(
      'version_missing',
      `A file of this checkpoint is missing from ${this.path}, so nothing was changed. Try another checkpoint.`,
    );
  }

  /** Nothing may be added while this runs. */
  async keepOnly(needed: Set<string>): Promise<void> {
    if (!existsSync(this.path)) return;
    const { database } = this;
    const stored = database.all<{ hash: string }>('SELECT hash FROM contents');
    const unneeded = stored.filter(({ hash }) => !needed.has(hash));
    while (unneeded.length > 0) {
      database.transaction(() => {
        for (const { hash } of unneeded.splice(-BATCH_FILES)) {
          database.run('DELETE FROM contents WHERE hash = ?', hash);
        }
      });
      await nextTurn();
    }
  }

  close(): void {
    this.opened?.close();
    this.opened = undefined;
  }

  private get database(): Database {
    return (this.opened ??= openContents(this.path));
  }
}

function openContents(path: string): Database {
  createPrivateFolder(dirname(path));
  const connection = new Sqlite(path);
  try {
    connection.exec(`
      PRAGMA auto_vacuum = FULL;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      PRAGMA cache_size = -2000;
      PRAGMA journal_size_limit = ${4 * MEGABYTE};
      CREATE TABLE IF NOT EXISTS contents (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;`);
  } catch (error) {
    connection.close();
    throw error;
  }
  return new Database(connection);
}
