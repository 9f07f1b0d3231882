import { closeSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { errorCode, Failure } from '../lib/failure.js';
import { createPrivateFolder } from '../os/private-files.js';
import { migrate } from './migrate.js';
import { Reserve } from './reserve.js';

type Parameters = unknown[];

/** How long a write waits for another program's lock. The whole process waits with it. */
const LOCK_WAIT_MS = 3000;
const STILL_LOCKED_WAIT_MS = 10;

/** The one SQLite connection of a process. Statements are prepared once, on first use. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();
  private wasLocked = false;
  private urgentWork = 0;

  constructor(
    readonly connection: Sqlite.Database,
    readonly reserve?: Reserve,
  ) {}

  get<Row>(sql: string, ...parameters: Parameters): Row | undefined {
    return this.prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: Parameters): Row[] {
    return this.prepare(sql).all(...parameters) as Row[];
  }

  run(sql: string, ...parameters: Parameters): Sqlite.RunResult {
    return this.write(() => this.prepare(sql).run(...parameters));
  }

  runUrgently(sql: string, ...parameters: Parameters): Sqlite.RunResult {
    return this.urgently(() => this.run(sql, ...parameters));
  }

  /** All or nothing. Survives `kill -9`, but perhaps not a power cut. */
  transaction<Result>(work: () => Result): Result {
    return this.write(() => this.connection.transaction(work).immediate());
  }

  /** A transaction that is on the disk when it returns, so it survives a power cut. It is urgent. */
  durably<Result>(work: () => Result): Result {
    if (this.connection.inTransaction) return work();
    this.connection.pragma('synchronous = FULL');
    try {
      return this.urgently(() => this.transaction(work));
    } finally {
      this.connection.pragma('synchronous = NORMAL');
    }
  }

  urgently<Result>(work: () => Result): Result {
    const end = this.beginUrgency();
    try {
      return work();
    } finally {
      end();
    }
  }

  /** Until the result is called, writes may use the last of the space kept for a full disk. */
  beginUrgency(): () => void {
    this.urgentWork++;
    return () => {
      this.urgentWork--;
    };
  }

  close(): void {
    // The last connection deletes the log, whose space a full disk would not give back. One that
    // only reads cannot delete it.
    const isLogKept = this.connection.open && this.reserve?.isDiskFull;
    let reader: Sqlite.Database | undefined;
    try {
      if (isLogKept) reader = new Sqlite(this.connection.name, { readonly: true });
      reader?.pragma('user_version');
    } finally {
      this.connection.close();
      reader?.close();
    }
  }

  /** A lock that outlasted one wait is not waited for again, or it would stall every caller. */
  private write<Result>(work: () => Result): Result {
    try {
      const reserve = this.connection.inTransaction ? undefined : this.reserve;
      const result = reserve ? reserve.write(work, this.urgentWork > 0) : work();
      this.noteLock(false);
      reserve?.refill();
      return result;
    } catch (error) {
      if (errorCode(error) === 'SQLITE_BUSY') this.noteLock(true);
      throw error;
    }
  }

  private noteLock(isLocked: boolean): void {
    if (isLocked === this.wasLocked) return;
    this.wasLocked = isLocked;
    this.connection.pragma(`busy_timeout = ${isLocked ? STILL_LOCKED_WAIT_MS : LOCK_WAIT_MS}`);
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
  const reserve = new Reserve(connection);
  // Whoever opens the database on a full disk has made room, which lasts only for the moment.
  if (reserve.isDiskFull) reserve.refill();
  return new Database(connection, reserve);
}

/** A bare connection, with no migrations. */
export function connect(path: string): Sqlite.Database {
  createPrivately(path);
  try {
    return new Sqlite(path, { timeout: LOCK_WAIT_MS });
  } catch (error) {
    if (errorCode(error) !== 'ERR_DLOPEN_FAILED') throw error;
    throw new Failure('native_module', {
      summary: `SQLite was built for another Node than ${process.version}.`,
      fix: 'Rebuild it: run "pnpm rebuild better-sqlite3" in a checkout, or install the package again.',
    });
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
