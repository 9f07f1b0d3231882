import type { Home } from '../config/home.js';
import { secretSettingValues, type Settings } from '../config/settings.js';
import { Grants } from '../grants/grants.js';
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
export function openHomeRecords(home: Home, onJournalError?: (error: unknown) => void): Records {
  const redactor = new Redactor();
  const database = openDatabase(home.database);
  const journal = new Journal(database, redactor, onJournalError);
  return { database, redactor, journal, grants: new Grants(database, journal) };
}
