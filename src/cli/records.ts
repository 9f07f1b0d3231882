import type { Home } from '../config/home.js';
import { loadHome } from '../config/load-home.js';
import { loadSettings, type Settings } from '../config/settings.js';
import { openHomeRecords, openRecords, type Records } from '../gateway/records.js';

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

/** For shutting clients out, which a mistake in the settings must not prevent. */
export async function withHomeRecords<Result>(
  work: (records: Records, home: Home) => Result | Promise<Result>,
): Promise<Result> {
  const home = loadHome();
  const records = openHomeRecords(home);
  try {
    return await work(records, home);
  } finally {
    records.database.close();
  }
}
