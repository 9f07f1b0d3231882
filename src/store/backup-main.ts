// Backs the database up: `backup-main.js <database> <backup>`. It is a process of its own, since
// reading and checking a large database would stall the gateway.
import { closeSync, existsSync, fsyncSync, openSync, renameSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { messageOf } from '../lib/failure.js';
import { writePrivateFile } from '../os/private-files.js';
import { passesIntegrityCheck } from './integrity.js';

const [database = '', backup = ''] = process.argv.slice(2);
const partial = `${backup}.partial`;

/** How many journal rows a database has ever held, or zero if it cannot be read. */
function journalLength(path: string): number {
  let connection: Sqlite.Database | undefined;
  try {
    connection = new Sqlite(path, { readonly: true });
    const sql = "SELECT seq FROM sqlite_sequence WHERE name = 'journal'";
    return Number(connection.prepare(sql).pluck().get() ?? 0);
  } catch {
    return 0;
  } finally {
    connection?.close();
  }
}

try {
  // A copy of a damaged database can be well formed and yet lack rows.
  if (!passesIntegrityCheck(database)) throw new Error('the database is damaged');
  writePrivateFile(partial, '');
  const source = new Sqlite(database, { readonly: true });
  source.prepare('VACUUM INTO ?').run(partial);
  source.close();
  if (!passesIntegrityCheck(partial)) throw new Error('the copy came out damaged');
  const descriptor = openSync(partial, 'r+');
  fsyncSync(descriptor);
  closeSync(descriptor);
  // A new, emptier database must not replace the only backup of the one before it.
  if (existsSync(backup) && journalLength(backup) > journalLength(partial)) {
    renameSync(backup, backup.replace(/recent\.db$/, `superseded-${Date.now()}.db`));
  }
  renameSync(partial, backup);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
} finally {
  rmSync(partial, { force: true });
}
