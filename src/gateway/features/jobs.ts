import { jobRoutes } from '../../admin/api/jobs.js';
import { stopJobsOfGrants } from '../../jobs/client-commands.js';
import { confinementChecks } from '../../jobs/confinement/checks.js';
import { Confinement } from '../../jobs/confinement/confinement.js';
import { JobStore } from '../../jobs/job-store.js';
import { Jobs } from '../../jobs/jobs.js';
import { Launcher } from '../../jobs/launcher.js';
import { JobPlaces } from '../../jobs/places.js';
import { HOUR, MINUTE } from '../../platform/durations.js';
import type { Core } from '../core.js';

export type JobsFeature = Jobs;

export function addJobs(core: Core): JobsFeature {
  const { settings, lifecycle } = core;
  const store = new JobStore(core.database);
  const confinement = new Confinement(settings, core.policy);
  const launcher = new Launcher(settings, confinement);
  const jobs = new Jobs({
    ...core,
    store,
    places: new JobPlaces(settings.home.root),
    launcher,
  });

  lifecycle.onStart(() => jobs.recover());
  lifecycle.onStop(() => jobs.close());
  lifecycle.every(10 * MINUTE, () => jobs.prune());
  lifecycle.every(HOUR, async () => {
    if (!store.running().some(({ confined }) => confined)) await confinement.prune();
  });
  core.releases.onRevoked(async (grantId) => {
    await stopJobsOfGrants(settings.home, [grantId]);
  });

  core.toolbox.addOnFirstUse(['mcp:shell'], async () => {
    const { execCommand } = await import('../../tools/commands/exec-command.js');
    const { readJob } = await import('../../tools/commands/read-job.js');
    const { stopJob } = await import('../../tools/commands/stop-job.js');
    const { writeStdin } = await import('../../tools/commands/write-stdin.js');
    core.toolbox.add(
      execCommand(jobs, core.repeats),
      readJob(jobs),
      writeStdin(jobs),
      stopJob(jobs),
    );
  });
  core.health.add(
    ...confinementChecks({
      ...core,
      obstacle: async () => confinement.obstacle(await launcher.ownerPath()),
      runningJobs: () => store.running(),
    }),
  );
  core.apiRoutes.push(jobRoutes({ ...core, jobs }));
  return jobs;
}
