import { allPaths } from '../../calls/tool.js';
import { actorOf } from '../../changes/actor.js';
import { AutomaticCheckpoints } from '../../changes/checkpoints/automatic.js';
import { Checkpoints } from '../../changes/checkpoints/checkpoints.js';
import { HOUR } from '../../platform/durations.js';
import { statExisting } from '../../tools/files/near-misses.js';
import { gitChangeTool } from '../../tools/git/git-change.js';
import { gitInspectTool } from '../../tools/git/git-inspect.js';
import { gitCheck } from '../../tools/git/health.js';
import type { Core } from '../core.js';
import type { ChangesFeature } from './changes.js';
import type { JobsFeature } from './jobs.js';

export function addGit(core: Core, changes: ChangesFeature, jobs: JobsFeature): void {
  const checkpoints = new Checkpoints(core.database, core.settings.home.root, changes);
  const automatic = new AutomaticCheckpoints(checkpoints, core.log);

  changes.useCheckpoints(checkpoints);
  core.calls.beforeChange((call) =>
    automatic.before(allPaths(call), { ...actorOf(call), guard: call.policy.guard }),
  );
  core.health.add(gitCheck);
  core.lifecycle.onStop(() => checkpoints.close());
  core.lifecycle.every(HOUR, () => checkpoints.prune());

  core.toolbox.add(gitInspectTool(statExisting), gitChangeTool(checkpoints, jobs, statExisting));
}
