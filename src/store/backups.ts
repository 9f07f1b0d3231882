import { statSync } from 'node:fs';
import type { Home } from '../config/home.js';
import type { Limits } from '../config/limits.js';
import { builtFile } from '../lib/install.js';
import { run } from '../os/run.js';
import { isDiskFull, sizeOf } from './spare-space.js';

/** When the backup was made, or undefined if there is none. */
export function backupTime(home: Home): number | undefined {
  return statSync(home.backup, { throwIfNoEntry: false })?.mtimeMs;
}

/** Keeps a recent, verified copy of the database. */
export class Backups {
  /** Why the last attempt failed. The backup before it is still in place. */
  problem?: string;
  private notBefore: number;

  constructor(
    private readonly home: Home,
    private readonly limits: Limits,
  ) {
    this.notBefore = performance.now() + limits.backupDelayMs;
  }

  async renewIfDue(signal: AbortSignal): Promise<void> {
    if (!this.isDue()) return;
    const { database, backup, root } = this.home;
    if (isDiskFull(root, 2 * sizeOf(database))) {
      this.problem = 'the disk has no space for it';
      return;
    }
    this.notBefore = performance.now() + this.limits.backupEveryMs;
    const args = [builtFile('store/backup-main.js'), database, backup];
    try {
      const { status, ending, stderr } = await run(process.execPath, args, { signal });
      this.problem = status === 'ok' ? undefined : stderr || `its process ${ending}`;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  private isDue(): boolean {
    if (performance.now() < this.notBefore) return false;
    const { database } = this.home;
    const madeAt = backupTime(this.home) ?? 0;
    if (Math.abs(Date.now() - madeAt) < this.limits.backupEveryMs) return false;
    // A backup holds the data as of its start, so a write shortly before its end counts too.
    const isNewer = (path: string): boolean =>
      (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >
      madeAt - this.limits.backupEveryMs;
    return [database, `${database}-wal`].some(isNewer);
  }
}
