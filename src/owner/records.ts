import { type Home, loadHome } from '../config/home.js';
import { loadSettings, secretSettingValues, type Settings } from '../config/settings.js';
import { Grants } from '../grants/grants.js';
import { withDiskReserve } from '../jobs/disk-reserve.js';
import { Journal } from '../journal/journal.js';
import { Redactor } from '../journal/redactor.js';
import { type Database, openDatabase } from '../store/database.js';

/** The stored state, which the command line also opens while the gateway is down. */
export interface Records {
  database: Database;
  redactor: Redactor;
  journal: Journal;
  grants: Grants;
}

export function openRecords(
  settings: Settings,
  onJournalError?: (error: unknown) => void,
): Records {
  const records = openHomeRecords(settings.home, onJournalError);
  records.redactor.protect(...secretSettingValues(settings));
  return records;
}

/** This journal does not know the settings' secrets, so give it no free text. */
function openHomeRecords(home: Home, onJournalError?: (error: unknown) => void): Records {
  const redactor = new Redactor();
  const database = openDatabase(home.database);
  const journal = new Journal(database, redactor, onJournalError);
  return { database, redactor, journal, grants: new Grants(database, journal) };
}

/** Opens the database directly, so that a command works without a running gateway. */
export async function withRecords<Result>(
  work: (records: Records, settings: Settings) => Result | Promise<Result>,
): Promise<Result> {
  const settings = loadSettings();
  const records = await withDiskReserve(settings.home.root, () => openRecords(settings));
  try {
    return await work(records, settings);
  } finally {
    records.database.close();
  }
}

/** Like `withRecords`, but loads no settings, so that a mistake in them cannot block revoking. */
export async function withHomeRecords<Result>(
  work: (records: Records, home: Home) => Result | Promise<Result>,
): Promise<Result> {
  const home = loadHome();
  const records = await withDiskReserve(home.root, () => openHomeRecords(home));
  try {
    return await work(records, home);
  } finally {
    records.database.close();
  }
}
