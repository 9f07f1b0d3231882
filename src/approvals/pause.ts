import type { Journal } from '../journal/journal.js';
import { Refusal } from '../lib/failure.js';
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

  /** False if it was in that state already. */
  set(isPaused: boolean): boolean {
    return this.database.durably(() => {
      if (isPaused === (this.since() !== undefined)) return false;
      if (isPaused) this.database.run('INSERT INTO pause VALUES (?)', Date.now());
      else this.database.run('DELETE FROM pause');
      this.journal.record({ kind: 'owner', tool: isPaused ? 'pause' : 'resume' });
      return true;
    });
  }

  refuseIfPaused(): void {
    if (this.since() === undefined) return;
    throw new Refusal(
      'paused',
      'The owner has paused Gatehouse, so this call did nothing. Tell them: it works again after "gatehouse resume", or Resume on the dashboard.',
    );
  }
}
