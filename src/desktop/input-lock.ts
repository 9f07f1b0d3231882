import { Mutex } from 'async-mutex';
import type { Call } from '../calls/tool.js';
import { SECOND } from '../lib/durations.js';
import { Refusal, asUnknownOutcome, Failure } from '../lib/failure.js';
import { INTERRUPTED } from './driver-process.js';

/** Long enough for a model to read one reply and send its next steps. */
const HOLD_MS = 15 * SECOND;

/** There is one keyboard and one pointer, so one connection drives at a time, one call after another. */
export class InputLock {
  private readonly queue = new Mutex();
  private holder?: { grantId: string; until: number };

  async take<Result>(call: Call, work: () => Promise<Result>): Promise<Result> {
    const grantId = call.caller.grant.id;
    const { holder } = this;
    if (
      holder &&
      holder.grantId !== grantId &&
      (this.queue.isLocked() || Date.now() < holder.until)
    ) {
      throw new Refusal(
        'desktop_busy',
        `Another connection is using the desktop. Try again in ${HOLD_MS / SECOND} seconds.`,
      );
    }
    const turn = (this.holder = { grantId, until: Infinity });
    return this.queue.runExclusive(async () => {
      try {
        call.signal.throwIfAborted();
        return await work();
      } catch (error) {
        // The driver may have been lost while it watched for the effect of an action.
        const isCutOff = error instanceof Failure && error.code === INTERRUPTED.code;
        throw isCutOff ? asUnknownOutcome(error) : error;
      } finally {
        turn.until = Date.now() + HOLD_MS;
      }
    });
  }

  release(grantId: string): void {
    if (this.holder?.grantId === grantId) this.holder.until = 0;
  }
}
