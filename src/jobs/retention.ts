import { rm } from 'node:fs/promises';
import { DAY } from '../lib/durations.js';
import type { Job, JobStore } from './job-store.js';
import { OutputLog } from './output-log.js';
import type { JobPlaces } from './places.js';

const KEPT = { ms: 7 * DAY, jobs: 2000, bytes: 1024 ** 3 };

/** Forgets the oldest ended jobs and their output, except those that left something running. */
export async function pruneJobs(
  store: JobStore,
  places: JobPlaces,
  hasProcesses: (job: Job) => Promise<boolean>,
): Promise<void> {
  let bytes = 0;
  for (const [index, job] of store.ended().entries()) {
    const folder = places.folder(job.id);
    if (index < KEPT.jobs) bytes += new OutputLog(folder).storedBytes;
    const isOld = (job.endedAt ?? 0) < Date.now() - KEPT.ms;
    if (!isOld && index < KEPT.jobs && bytes <= KEPT.bytes) continue;
    if (await hasProcesses(job)) continue;
    await rm(folder, { recursive: true, force: true });
    store.remove(job.id);
  }
}
