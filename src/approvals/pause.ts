import { pausedRefusal } from '../jobs/protocol.js';
import type { Journal } from '../journal/journal.js';
import type { Database } from '../store/database.js';

/** The owner's stop button. It lives in the database, so it holds across processes and restarts. */
export class Pause {
  constructor(
    private readonly database: Database,
    private readonly journal: Journal,
  ) {}

  /** When the pause began; undefined while calls may run. */
  since(): number | undefined {
    return this.database.get<{ since: number }>('SELECT since FROM pause')?.since;
  }

  isOn(): boolean {
    return this.since() !== undefined;
  }

  /** False if it was in that state already. */
  set(isPaused: boolean): boolean {
    return this.database.durably(() => {
      if (isPaused === this.isOn()) return false;
      if (isPaused) this.database.run('INSERT INTO pause VALUES (?)', Date.now());
      else this.database.run('DELETE FROM pause');
      this.journal.record({ kind: 'owner', tool: isPaused ? 'pause' : 'resume' });
      return true;
    });
  }

  refuseIfPaused(): void {
    if (this.isOn()) throw pausedRefusal();
  }
}
