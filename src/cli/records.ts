import type { Home } from '../config/home.js';
import { loadHome } from '../config/load-home.js';
import { loadSettings, type Settings } from '../config/settings.js';
import { openRecords, type Records } from '../gateway/records.js';
import { Grants } from '../grants/grants.js';
import { Journal } from '../journal/journal.js';
import { Redactor } from '../journal/redactor.js';
import { openDatabase } from '../store/database.js';

/** Works on the database directly, so a command does not need the gateway to be running. */
export async function withRecords<Result>(
  work: (records: Records, settings: Settings) => Result | Promise<Result>,
): Promise<Result> {
  const settings = loadSettings();
  const records = openRecords(settings);
  try {
    return await work(records, settings);
  } finally {
    records.database.close();
  }
}

/**
 * For shutting clients out, which a mistake in the settings must not prevent.
 * This journal does not know the settings' secrets, so give it no free text.
 */
export async function withHomeRecords<Result>(
  work: (records: Records, home: Home) => Result | Promise<Result>,
): Promise<Result> {
  const home = loadHome();
  const database = openDatabase(home.database);
  const redactor = new Redactor();
  const journal = new Journal(database, redactor);
  try {
    return await work({ database, redactor, journal, grants: new Grants(database, journal) }, home);
  } finally {
    database.close();
  }
}
