import { closeSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { errorCode, Failure } from '../platform/failure.js';
import { createPrivateFolder } from '../platform/private-files.js';
import { migrate } from './migrate.js';

type Parameters = unknown[];

/** The one SQLite connection of a process. Statements are prepared once, on first use. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(readonly connection: Sqlite.Database) {}

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.prepare(sql).all(...parameters) as Row[];
  }

  run(sql: string, ...parameters: Parameters): Sqlite.RunResult {
    return this.prepare(sql).run(...parameters);
  }

  /** All or nothing. Survives `kill -9`, but perhaps not a power cut. */
  transaction<Result>(work: () => Result): Result {
    return this.connection.transaction(work).immediate();
  }

  /** A transaction that is on the disk when it returns, so it survives a power cut. */
  durably<Result>(work: () => Result): Result {
    if (this.connection.inTransaction) return work();
    this.connection.pragma('synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.connection.pragma('synchronous = NORMAL');
    }
  }

  close(): void {
    this.connection.close();
  }

  private prepare(sql: string): Sqlite.Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.connection.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}

/** Opens or creates the database, and brings it up to this version's schema. */
export function openDatabase(path: string): Database {
  createPrivateFolder(dirname(path));
  const connection = connect(path);
  try {
    connection.pragma('journal_mode = WAL');
    connection.pragma('synchronous = NORMAL');
    connection.pragma('foreign_keys = ON');
    // Without it, fsync on macOS leaves the data in the drive's cache.
    connection.pragma('fullfsync = ON');
    migrate(connection);
  } catch (error) {
    connection.close();
    throw error;
  }
  return new Database(connection);
}

/** A bare connection, with no migrations. */
export function connect(path: string): Sqlite.Database {
  createPrivately(path);
  try {
    return new Sqlite(path, { timeout: 3000 });
  } catch (error) {
    if (errorCode(error) !== 'ERR_DLOPEN_FAILED') throw error;
    throw new Failure(
      'native_module',
      `SQLite was built for another Node than ${process.version}. Rebuild it: run "pnpm rebuild better-sqlite3" in a checkout, or install the package again.`,
    );
  }
}

/** SQLite would create the file readable by everyone. Its journals copy this mode. */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}
