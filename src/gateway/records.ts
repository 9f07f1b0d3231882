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
  const redactor = new Redactor();
  redactor.protect(...secretSettingValues(settings));
  const database = openDatabase(settings.home.database);
  const journal = new Journal(database, redactor, onJournalError);
  return { database, redactor, journal, grants: new Grants(database, journal) };
}
