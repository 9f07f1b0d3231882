import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { Failure } from '../lib/failure.js';
import { installRoot } from '../lib/install.js';

const FOLDER = join(installRoot, 'migrations');

/** Applies the migrations that the database lacks. They cannot be rolled back. */
export function migrate(connection: Sqlite.Database): void {
  const files = readdirSync(FOLDER)
    .filter((name) => /^\d+-.+\.sql$/.test(name))
    .sort();
  const latest = Math.max(...files.map(numberOf));
  const current = (): number => connection.pragma('user_version', { simple: true }) as number;
  if (current() > latest) {
    throw new Failure('newer_database', {
      summary: `${connection.name} was written by a newer Gatehouse (format ${current()}; this one reads up to ${latest}).`,
      fix: 'Update Gatehouse.',
    });
  }
  if (current() === latest) return;

  const applyAll = connection.transaction(() => {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const file of files.filter((name) => numberOf(name) > current())) {
      connection.exec(readFileSync(join(FOLDER, file), 'utf8'));
    }
    connection.pragma(`user_version = ${latest}`);
  });
  applyAll.immediate();
}

function numberOf(file: string): number {
  return Number.parseInt(file, 10);
}
