import { rm } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import type { Limits } from '../config/limits.js';
import { DAY } from '../lib/durations.js';
import type { Job, JobStore } from './job-store.js';
import { OutputLog } from './output-log.js';
import type { JobPaths } from './paths.js';

const KEPT = { ms: 7 * DAY, jobs: 2000 };
/** Pruning goes below the limit, so that the next job to end does not trigger it again. */
const SHARE_AFTER_PRUNING = 0.9;

/** Deletes the oldest ended jobs and their output, except those that left something running. */
export class Retention {
  private bytes = 0;
  private readonly mutex = new Mutex();

  constructor(
    private readonly parts: { store: JobStore; paths: JobPaths; limits: Limits },
    private readonly hasProcesses: (job: Job) => Promise<boolean>,
  ) {}

  prune(): Promise<void> {
    return this.mutex.runExclusive(() => this.forgetOldest());
  }

  /** Prunes at once if this job's output takes the total past its limit. */
  noteEnded(job: Job): Promise<void> {
    return this.mutex.runExclusive(async () => {
      this.bytes += this.bytesOf(job);
      if (this.bytes > this.parts.limits.jobOutputBytes) await this.forgetOldest();
    });
  }

  private async forgetOldest(): Promise<void> {
    const { store, paths, limits } = this.parts;
    let [seenBytes, keptBytes] = [0, 0];
    for (const [index, job] of store.ended().entries()) {
      await setImmediate();
      const bytes = this.bytesOf(job);
      seenBytes += bytes;
      const isOld = (job.endedAt ?? 0) < Date.now() - KEPT.ms;
      const fits = index < KEPT.jobs && seenBytes <= limits.jobOutputBytes * SHARE_AFTER_PRUNING;
      if ((fits && !isOld) || (await this.hasProcesses(job))) {
        keptBytes += bytes;
        continue;
      }
      await rm(paths.folder(job.id), { recursive: true, force: true });
      store.remove(job.id);
    }
    this.bytes = keptBytes;
  }

  private bytesOf({ id }: Job): number {
    return new OutputLog(this.parts.paths.folder(id)).storedBytes;
  }
}
