import { DAY } from '../lib/durations.js';
import { Failure } from '../lib/failure.js';
import type { Action } from './action.js';
import { LONGEST_APPROVAL_MS } from './store.js';
import type { Seal } from './seal.js';
import type { Database } from '../store/database.js';

const KEPT_MS = 7 * DAY;

export interface ResumePoint {
  /** How many steps have run. */
  steps: number;
  /** How many keys of the step after them. */
  keys: number;
  /** The page or window, and the risk that was met there: what an approval was given for. */
  place?: string;
  risk?: string;
}

interface Row {
  position: Buffer | null;
  at: number;
}

/**
 * An approved call is repeated whole, and the steps before its question must not run twice, even
 * after a restart. Equal calls must take turns between `open` and `close`.
 */
export class ResumePoints {
  constructor(
    private readonly database: Database,
    private readonly seal: Seal,
  ) {}

  /** Where the same call stopped to ask, if it did. Throws, once, if an earlier attempt cannot safely be continued. */
  open(call: Pick<Action, 'fingerprint'>): ResumePoint | undefined {
    const key = call.fingerprint();
    this.database.run('DELETE FROM bookmarks WHERE at < ?', Date.now() - KEPT_MS);
    const row = this.database.get<Row>('SELECT position, at FROM bookmarks WHERE call = ?', key);
    const earlier = row && this.pointIn(row);
    if (row && !earlier) {
      this.remove(key);
      throw new Failure(
        'already_begun',
        'The same call was begun earlier and never finished, so some of its steps may have run. None ran now. Look, and send the steps that are still needed.',
      );
    }
    this.save(key, null);
    return earlier;
  }

  /** Give a point if the call has stopped to ask. Any other reply tells the client what ran. */
  close(call: Pick<Action, 'fingerprint'>, point?: ResumePoint): void {
    if (point) this.save(call.fingerprint(), this.seal.encrypt(JSON.stringify(point)));
    else this.remove(call.fingerprint());
  }

  /** Undefined if the call was cut off, or its question has lapsed. */
  private pointIn({ position, at }: Row): ResumePoint | undefined {
    if (!position || Date.now() - at > LONGEST_APPROVAL_MS) return undefined;
    const json = this.seal.decrypt(position);
    return json ? (JSON.parse(json) as ResumePoint) : undefined;
  }

  private save(key: string, position: Buffer | null): void {
    this.database.run('REPLACE INTO bookmarks VALUES (?, ?, ?)', key, position, Date.now());
  }

  private remove(key: string): void {
    this.database.run('DELETE FROM bookmarks WHERE call = ?', key);
  }
}
