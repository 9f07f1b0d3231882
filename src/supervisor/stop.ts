import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../config/home.js';
import { askInstance } from '../health/instance.js';
import { MINUTE } from '../lib/durations.js';
import { Failure } from '../lib/failure.js';

/** Asks the running instance to stop, and waits until it has. False if there was none. */
export async function stopInstance(home: Home): Promise<boolean> {
  const instance = await askInstance(home, 'stop');
  if (!instance) return false;
  const deadline = Date.now() + MINUTE;
  while ((await askInstance(home, 'status'))?.pid === instance.pid) {
    if (Date.now() > deadline) {
      throw new Failure(
        'still_running',
        `Gatehouse has not stopped after a minute. End process ${instance.pid} yourself.`,
      );
    }
    await sleep(100);
  }
  return true;
}
