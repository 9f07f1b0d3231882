import { copyFileSync, existsSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Pause } from '../../approvals/pause.js';
import type { Home } from '../../config/home.js';
import { Grants } from '../../grants/grants.js';
import { runFile } from '../../health/instance.js';
import { stopAllJobs } from '../../jobs/client-commands.js';
import { Journal } from '../../journal/journal.js';
import { Redactor } from '../../journal/redactor.js';
import { SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { formatTime } from '../../lib/terminal.js';
import { backupTime } from '../../store/backups.js';
import { connect, Database } from '../../store/database.js';
import { migrate } from '../../store/migrate.js';
import { passesIntegrityCheck } from '../../store/integrity.js';
import { tryLock } from '../../supervisor/lock.js';
import { stopInstance } from '../../supervisor/stop.js';

/** Tables that grant nothing. Every other one is emptied, so a new kind of right is not revived. */
const KEPT_TABLES = new RegExp(
  `^(${[
    'sqlite_.*|journal|calls_by_hour|grants|clients|github_identities|wrong_pins|consent_lock',
    'change.*|checkpoint.*|snapshot.*|command_(runs|differences)|saved_versions|masked_files',
    'jobs|agent_turns|task.*|skills|handoffs',
  ].join('|')})$`,
);

export interface Restored {
  backupAt: number;
  revokedGrants: number;
  /** Absent if there was no database. */
  damagedFile?: string;
}

/** Stops Gatehouse, and puts the backup in the place of a damaged or missing database. */
export async function restoreBackup(home: Home): Promise<Restored> {
  const backupAt = backupTime(home);
  if (existsSync(home.database) && passesIntegrityCheck(home.database)) {
    throw new Failure('not_damaged', 'The database is sound, so nothing was restored.');
  }
  if (backupAt === undefined || !passesIntegrityCheck(home.backup)) {
    throw new Failure(
      'no_backup',
      `${home.backup} is missing or damaged, so nothing was restored. To start afresh, stop Gatehouse and move ${home.database} away with its -wal and -shm files.`,
    );
  }
  const copy = `${home.database}.restoring`;
  const clearCopy = (): void =>
    [copy, `${copy}-journal`].forEach((path) => rmSync(path, { force: true }));
  try {
    clearCopy();
    copyFileSync(home.backup, copy);
    const revokedGrants = withdrawEveryRight(copy, backupAt);
    await stopAllJobs(home);
    await stopInstance(home);
    return { backupAt, revokedGrants, damagedFile: await swapIn(home, copy) };
  } finally {
    clearCopy();
  }
}

export function describeRestored({ backupAt, revokedGrants, damagedFile }: Restored): string[] {
  return [
    `Restored the backup of ${formatTime(backupAt)}.`,
    ...(damagedFile ? [`The damaged database is kept as ${damagedFile}.`] : []),
    'Lost: the journal, undo history, jobs and tasks since then. Your own files are untouched.',
    'What you took away since then cannot be known, so nothing that gave access came back:',
    `  Every grant is revoked (${revokedGrants}), so clients must connect again.`,
    '  Approvals, remembered ones too, and your own sign-ins are gone.',
    '  Unfinished tasks and handoffs are cancelled, and Gatehouse is paused.',
    'Next: run "gatehouse resume" and "gatehouse start".',
  ];
}

/** Gives the number of grants that it revoked. */
function withdrawEveryRight(path: string, backupAt: number): number {
  const database = new Database(connect(path));
  try {
    migrate(database.connection);
    const journal = new Journal(database, new Redactor());
    return database.durably(() => {
      const tables = database.all<{ name: string }>(
        "SELECT name FROM sqlite_schema WHERE type = 'table'",
      );
      for (const { name } of tables)
        if (!KEPT_TABLES.test(name)) database.run(`DELETE FROM "${name}"`);
      const grants = database.all<{ id: string }>('SELECT id FROM grants WHERE revoked_at IS NULL');
      new Grants(database, journal).revoke(
        grants.map(({ id }) => id),
        'owner',
      );
      // What was under way then has probably been finished, and must be neither undone nor redone.
      database.run('UPDATE changes SET begun = NULL WHERE begun IS NOT NULL');
      database.run("UPDATE handoffs SET ending = 'cancelled' WHERE ending IS NULL");
      new Pause(database, journal).set(true);
      const detail = `The records since ${new Date(backupAt).toISOString()} are lost.`;
      journal.record({ kind: 'owner', tool: 'backup_restored' }, { outcome: 'ok', detail });
      return grants.length;
    });
  } finally {
    database.close();
  }
}

/** Gives the path at which the damaged file is kept. */
async function swapIn(home: Home, copy: string): Promise<string | undefined> {
  // A run that was told to stop holds its lock a moment longer than it answers.
  const deadline = performance.now() + 10 * SECOND;
  const lock = await poll(() => tryLock(runFile(home, 'instance.lock')), { deadline });
  if (!lock) {
    throw new Failure('still_running', 'Gatehouse is still running. Stop it, and try again.');
  }
  try {
    const kept = join(dirname(home.backup), `damaged-${Date.now()}.db`);
    // A log that stayed behind would be applied to the restored file, and damage it.
    for (const suffix of ['-shm', '-wal', '']) {
      if (existsSync(home.database + suffix)) renameSync(home.database + suffix, kept + suffix);
    }
    renameSync(copy, home.database);
    return existsSync(kept) ? kept : undefined;
  } finally {
    lock.release();
  }
}
