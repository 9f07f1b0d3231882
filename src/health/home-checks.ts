import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Home, privatePaths } from '../config/home.js';
import { secretSettingValues, type Settings } from '../config/settings.js';
import { isPrivate } from '../os/private-files.js';
import { type Backups, backupTime } from '../store/backups.js';
import { openDatabase } from '../store/database.js';
import { passesIntegrityCheck } from '../store/integrity.js';
import { fault, type Finding, type HealthCheck, ok, warning } from './registry.js';

export const DATABASE_DAMAGED = 'The database is damaged.';

const MEGABYTE = 1024 * 1024;
const FULL_BELOW_MB = 20;
const LOW_BELOW_MB = 500;

export function homeChecks(settings: Settings): HealthCheck[] {
  const { root } = settings.home;
  return [
    { name: 'home', run: () => checkHome(root) },
    { name: 'disk space', causes: ['home'], run: () => checkDiskSpace(root) },
    {
      name: 'permissions',
      causes: ['home'],
      isOnRequest: process.platform === 'win32',
      run: () => checkPermissions(settings),
    },
    {
      name: 'database',
      causes: ['node', 'disk space'],
      isOnRequest: true,
      run: () => checkDatabase(settings.home),
    },
  ];
}

function checkHome(root: string): Finding {
  if (isWritableFolder(nearestExisting(root))) return ok(`The state is kept in ${root}.`);
  return fault(
    `${root} is read-only or cannot be written.`,
    'Check its permissions, or set GATEHOUSE_HOME to another folder.',
  );
}

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function checkDiskSpace(root: string): Finding {
  const { bavail, bsize } = statfsSync(nearestExisting(root));
  const free = Math.floor((bavail * bsize) / MEGABYTE);
  const fix = `Free some space on the disk that holds ${root}.`;
  if (free < FULL_BELOW_MB) return fault(`The disk is full: ${free} MB are free.`, fix);
  if (free < LOW_BELOW_MB) return warning(`Only ${free} MB are free.`, fix);
  return ok(`${(free / 1024).toFixed(1)} GB are free.`);
}

function checkPermissions(settings: Settings): Finding {
  const { home, envFile } = settings;
  // A file that holds no secret is no risk merely for being readable.
  const harmless = [home.policy, secretSettingValues(settings).length === 0 ? envFile : ''];
  const exposed = privatePaths(home, envFile).filter(
    (path) => !harmless.includes(path) && !isPrivate(path),
  );
  if (exposed.length === 0) return ok('Only you can open the state and the secrets.');
  return fault(`Other accounts can open ${exposed.join(', ')}.`, 'Run "gatehouse harden".');
}

function checkDatabase(home: Home): Finding | undefined {
  if (!existsSync(home.database)) return undefined;
  if (passesIntegrityCheck(home.database)) {
    // Opening it also finds a database that is read-only, or from a newer version.
    openDatabase(home.database).close();
    return ok('The database is sound.');
  }
  return fault(
    DATABASE_DAMAGED,
    backupTime(home) === undefined
      ? `There is no backup. Stop Gatehouse, and move ${home.database} away with its -wal and -shm files. Clients must then connect again, and undo starts afresh.`
      : 'Run "gatehouse doctor --restore-backup", which keeps the damaged file.',
  );
}

export function backupCheck(backups: Backups): HealthCheck {
  const fix = 'Run "gatehouse doctor". Gatehouse tries again within the hour.';
  return {
    name: 'backup',
    causes: ['database', 'disk space'],
    run: () =>
      backups.problem === undefined
        ? undefined
        : warning(`The database could not be backed up: ${backups.problem}.`, fix),
  };
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
