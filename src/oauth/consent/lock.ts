import { DAY } from '../../lib/durations.js';
import type { Database } from '../../store/database.js';

export const WRONG_PINS_A_DAY = 20;

/** Stops PIN guessing across requests and restarts. Existing grants are not affected. */
export class ConsentLock {
  constructor(private readonly database: Database) {}

  get isLocked(): boolean {
    return this.database.get('SELECT 1 FROM consent_lock') !== undefined;
  }

  /** Counts the attempt before the PIN is compared, so that a failing disk cannot allow free guesses. */
  judgeAttempt(isRight: () => boolean): boolean {
    const { database } = this;
    const attempt = database.durably(() => {
      database.run('DELETE FROM wrong_pins WHERE at <= ?', Date.now() - DAY);
      return database.run('INSERT INTO wrong_pins VALUES (?)', Date.now()).lastInsertRowid;
    });
    if (isRight()) {
      database.run('DELETE FROM wrong_pins WHERE rowid = ?', attempt);
      return true;
    }
    database.durably(() =>
      database.run(
        'INSERT INTO consent_lock SELECT ? WHERE (SELECT count(*) FROM wrong_pins) >= ?',
        Date.now(),
        WRONG_PINS_A_DAY,
      ),
    );
    return false;
  }

  unlock(): void {
    this.database.durably(() => {
      this.database.run('DELETE FROM consent_lock');
      this.database.run('DELETE FROM wrong_pins');
    });
  }
}
