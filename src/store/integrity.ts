import Sqlite from 'better-sqlite3';
import { explainError } from '../lib/system-errors.js';

/** Runs SQLite's integrity check, which reads the whole file and changes nothing. */
export function passesIntegrityCheck(path: string): boolean {
  const connection = new Sqlite(path, { readonly: true });
  try {
    return connection.pragma('integrity_check(1)', { simple: true }) === 'ok';
  } catch (error) {
    if (explainError(error)?.code === 'database_damaged') return false;
    throw error;
  } finally {
    connection.close();
  }
}
