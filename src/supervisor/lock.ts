import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { errorCode } from '../lib/failure.js';
import { createPrivateFolder } from '../os/private-files.js';
import { connect } from '../store/database.js';

export interface Lock {
  release(): void;
}

/**
 * Undefined when another process holds the lock. It is SQLite's file lock, which the system
 * drops when its process dies, so it cannot go stale.
 */
export function tryLock(path: string): Lock | undefined {
  createPrivateFolder(dirname(path));
  const connection = connect(path);
  try {
    return hold(connection);
  } catch (error) {
    connection.close();
    if (errorCode(error) === 'SQLITE_BUSY') return undefined;
    if (errorCode(error) !== 'SQLITE_NOTADB') throw error;
    rmSync(path);
    return tryLock(path);
  }
}

function hold(connection: Sqlite.Database): Lock {
  connection.pragma('busy_timeout = 500');
  connection.pragma('journal_mode = MEMORY');
  connection.exec('BEGIN IMMEDIATE');
  return { release: () => connection.close() };
}
