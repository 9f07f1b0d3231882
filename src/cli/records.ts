import { loadSettings, type Settings } from '../config/settings.js';
import { openRecords, type Records } from '../gateway/records.js';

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
