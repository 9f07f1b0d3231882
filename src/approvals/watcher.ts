import { EventEmitter, once } from 'node:events';
import { type FSWatcher, utimesSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../config/home.js';
import { SECOND } from '../lib/durations.js';

/** Expiry, revocation and a disk without change events announce nothing. */
const RECHECK_MS = SECOND;

/** Wakes the calls that wait for the owner, who may decide from another process. */
export class DecisionWatcher {
  private readonly file: string;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private waiting = 0;
  private stop?: () => void;

  constructor(home: Home) {
    this.file = join(home.root, 'decided');
  }

  /** Call it once a decision is committed. Touching a file needs no free disk space. */
  announce(): void {
    try {
      utimesSync(this.file, new Date(), new Date());
    } catch {
      // The file is made when a call first waits, so nobody is waiting.
    }
  }

  /** Returns once `isDone` says so, or the signal aborts. */
  async until(isDone: () => boolean, signal: AbortSignal): Promise<void> {
    if (this.waiting++ === 0) this.stop = this.start();
    try {
      while (!signal.aborted && !isDone()) {
        await once(this.events, 'wake', { signal }).catch(() => undefined);
      }
    } finally {
      if (--this.waiting === 0) this.stop?.();
    }
  }

  private start(): () => void {
    const wake = (): void => void this.events.emit('wake');
    const timer = setInterval(wake, RECHECK_MS);
    let watcher: FSWatcher | undefined;
    try {
      writeFileSync(this.file, '', { flag: 'a', mode: 0o600 });
      watcher = watch(this.file, wake).on('error', wake);
    } catch {
      // The timer alone then finds each decision, a moment later.
    }
    return () => {
      clearInterval(timer);
      watcher?.close();
    };
  }
}
