import type { Home } from '../config/home.js';
import { askInstance } from '../health/instance.js';
import { MINUTE } from '../lib/durations.js';
import { Failure } from '../lib/failure.js';
import { poll } from '../lib/poll.js';

/** Asks the running instance to stop, and waits until it has. False if there was none. */
export async function stopInstance(home: Home): Promise<boolean> {
  const instance = await askInstance(home, 'stop');
  if (!instance) return false;
  const hasGone = async (): Promise<boolean> =>
    (await askInstance(home, 'status'))?.pid !== instance.pid;
  if (await poll(hasGone, { deadline: performance.now() + MINUTE, intervalMs: 100 })) return true;
  throw new Failure(
    'still_running',
    `Gatehouse has not stopped after a minute. End process ${instance.pid} yourself.`,
  );
}
