import { DAY } from '../lib/durations.js';
import { type Facts, Failure, Refusal } from '../lib/failure.js';
import type { Action } from './action.js';
import { LONGEST_APPROVAL_MS } from './store.js';
import type { Seal } from './seal.js';
import type { Database } from '../store/database.js';
import { APPROVAL_REQUIRED } from './gate.js';

const KEPT_MS = 7 * DAY;

export interface Position {
  /** How many steps have run. */
  steps: number;
  /** How many keys of the step after them. */
  keys: number;
  /** The page or window, and the risk that was met there: what an approval was given for. */
  place?: string;
  risk?: string;
}

/** How far a call of several steps has come. Its handler keeps this up to date. */
export interface Progress extends Position {
  /** Where the same call stopped to ask the owner, if this is its repeat. */
  readonly earlier?: Readonly<Position>;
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

  /** Where the call begins. Throws, once, if an earlier attempt cannot safely be continued. */
  open(call: Pick<Action, 'fingerprint'>): Progress {
    const key = call.fingerprint();
    this.database.run('DELETE FROM bookmarks WHERE at < ?', Date.now() - KEPT_MS);
    const row = this.database.get<Row>('SELECT position, at FROM bookmarks WHERE call = ?', key);
    const earlier = row && this.positionIn(row);
    if (row && !earlier) {
      this.remove(key);
      throw new Failure(
        'already_begun',
        'The same call was begun earlier and never finished, so some of its steps may have run. None ran now. Look, and send the steps that are still needed.',
      );
    }
    this.save(key, null);
    return { steps: 0, keys: 0, ...earlier, earlier };
  }

  /** Keeps the position if the call has stopped to ask. Any other reply tells what ran. */
  close(
    call: Pick<Action, 'fingerprint'>,
    { steps, keys, place, risk }: Position,
    failure?: Failure,
  ): void {
    const key = call.fingerprint();
    if (failure?.code !== APPROVAL_REQUIRED) return this.remove(key);
    this.save(key, this.seal.encrypt(JSON.stringify({ steps, keys, place, risk })));
  }

  /** Undefined if the call was cut off, or its question has lapsed. */
  private positionIn({ position, at }: Row): Position | undefined {
    if (!position || Date.now() - at > LONGEST_APPROVAL_MS) return undefined;
    const json = this.seal.decrypt(position);
    return json ? (JSON.parse(json) as Position) : undefined;
  }

  private save(key: string, position: Buffer | null): void {
    this.database.run('REPLACE INTO bookmarks VALUES (?, ?, ?)', key, position, Date.now());
  }

  private remove(key: string): void {
    this.database.run('DELETE FROM bookmarks WHERE call = ?', key);
  }
}

/** The number of the step at which a repeat went on, if it left anything out. */
export function resumedAt({ earlier }: Progress): number | undefined {
  return earlier && hasBegun(earlier) ? earlier.steps + 1 : undefined;
}

/** A copy of the failure that also tells what the call has done all the same. */
export function withProgress(
  failure: Failure,
  position: Position,
  total: number,
  more: { facts?: Facts; text?: string } = {},
): Failure {
  const lines = [failure.message, whatRan(position, total, failure), more.text];
  const Kind = failure instanceof Refusal ? Refusal : Failure;
  const facts = { ...failure.facts, ...more.facts };
  return new Kind(failure.code, lines.filter(Boolean).join('\n'), facts);
}

function whatRan(position: Position, total: number, failure: Failure): string | undefined {
  const { steps, keys } = position;
  if (!hasBegun(position)) return undefined;
  if (steps === total) return 'Every step has run.';
  const stop = `Stopped at step ${steps + 1}${keys > 0 ? `, key ${keys + 1}` : ''}.`;
  return failure.code === APPROVAL_REQUIRED
    ? `${stop} What came before has run, and the repeated call goes on from there.`
    : `${stop} What came before has run: do not send it again.`;
}

function hasBegun({ steps, keys }: Position): boolean {
  return steps > 0 || keys > 0;
}
