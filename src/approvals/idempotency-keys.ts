import { MINUTE } from '../lib/durations.js';
import { UnknownOutcome } from '../lib/failure.js';
import type { Database } from '../store/database.js';

const WINDOW_MS = 10 * MINUTE;

export interface Attempt {
  handle: string;
  /** True if an earlier call did the work, and this one ran nothing. */
  repeated: boolean;
}

interface RepeatableCall {
  fingerprint(): string;
  beforeNewWork(): void;
}

/** Clients repeat calls that they think were lost. With a `request_id`, the work happens once. */
export class IdempotencyKeys {
  private readonly starting = new Map<string, Promise<Attempt>>();

  constructor(private readonly database: Database) {}

  /**
   * Runs `start`, unless the same call was made within ten minutes: then gives that call's handle.
   * The handle is stored first, so after a crash it may name work that never began.
   */
  async once(call: RepeatableCall, handle: string, start: () => Promise<void>): Promise<Attempt> {
    const fingerprint = call.fingerprint();
    const underWay = this.starting.get(fingerprint);
    if (underWay) return { ...(await underWay), repeated: true };

    this.database.run('DELETE FROM repeats WHERE at < ?', Date.now() - WINDOW_MS);
    const earlier = this.handleOf(fingerprint);
    if (earlier) return { handle: earlier, repeated: true };

    call.beforeNewWork();
    this.database.run('INSERT INTO repeats VALUES (?, ?, ?)', fingerprint, handle, Date.now());
    const attempt = start().then(() => ({ handle, repeated: false }));
    this.starting.set(fingerprint, attempt);
    try {
      return await attempt;
    } catch (error) {
      // Work that may have begun keeps its key, so that a repeat does not start it again.
      if (!(error instanceof UnknownOutcome)) this.forget(call);
      throw error;
    } finally {
      this.starting.delete(fingerprint);
    }
  }

  /** The handle that a call stored, for one who made the call and crashed before its reply. */
  handleOf(fingerprint: string): string | undefined {
    const sql = 'SELECT handle FROM repeats WHERE fingerprint = ?';
    return this.database.get<{ handle: string }>(sql, fingerprint)?.handle;
  }

  /** Lets the call run again, once it is certain that the first attempt did nothing. */
  forget(call: RepeatableCall): void {
    this.database.run('DELETE FROM repeats WHERE fingerprint = ?', call.fingerprint());
  }
}
