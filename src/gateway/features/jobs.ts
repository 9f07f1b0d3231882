import { jobRoutes } from '../../admin/api/jobs.js';
import { stopJobsOfGrants } from '../../jobs/client-commands.js';
import { JobStore } from '../../jobs/job-store.js';
import { Jobs } from '../../jobs/jobs.js';
import { Launcher } from '../../jobs/launcher.js';
import { JobPlaces } from '../../jobs/places.js';
import { MINUTE } from '../../platform/durations.js';
import { execCommand } from '../../tools/commands/exec-command.js';
import { readJob } from '../../tools/commands/read-job.js';
import { stopJob } from '../../tools/commands/stop-job.js';
import { writeStdin } from '../../tools/commands/write-stdin.js';
import type { Core } from '../core.js';

export type JobsFeature = Jobs;

export function addJobs(core: Core): JobsFeature {
  const { settings, lifecycle } = core;
  const jobs = new Jobs({
    ...core,
    store: new JobStore(core.database),
    places: new JobPlaces(settings.home.root),
    launcher: new Launcher(settings),
  });

  lifecycle.onStart(() => jobs.recover());
  lifecycle.onStop(() => jobs.close());
  lifecycle.every(10 * MINUTE, () => jobs.prune());
  core.releases.onRevoked(async (grantId) => {
    await stopJobsOfGrants(settings.home, [grantId]);
  });

  core.toolbox.add(execCommand(jobs, core.repeats), readJob(jobs), writeStdin(jobs), stopJob(jobs));
  core.apiRoutes.push(jobRoutes({ ...core, jobs }));
  return jobs;
}
