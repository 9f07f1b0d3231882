import { changeRoutes } from '../../admin/api/changes.js';
import { allPaths } from '../../calls/tool.js';
import { actorOf } from '../../changes/actor.js';
import { Changes } from '../../changes/changes.js';
import { AutomaticCheckpoints } from '../../changes/checkpoints/automatic.js';
import { Checkpoints } from '../../changes/checkpoints/checkpoints.js';
import { recover } from '../../changes/recovery.js';
import { History } from '../../changes/history.js';
import { HOUR } from '../../platform/durations.js';
import type { Core } from '../core.js';

export interface ChangesFeature {
  changes: Changes;
  history: History;
  checkpoints: Checkpoints;
}

export function addChanges(core: Core): ChangesFeature {
  const changes = new Changes(core.database, core.settings.home.root);
  const checkpoints = new Checkpoints(core.database, core.settings.home.root, changes);
  const automatic = new AutomaticCheckpoints(checkpoints, core.log);
  const history = new History(changes, checkpoints, () => core.policy.current().guard);

  core.calls.beforeChange((call) =>
    automatic.before(allPaths(call), { ...actorOf(call), guard: call.policy.guard }),
  );
  core.apiRoutes.push(changeRoutes({ changes, history, journal: core.journal }));
  core.lifecycle.onStart(() => recover(changes, core.journal));
  core.lifecycle.onStop(() => changes.saved.close());
  core.lifecycle.every(HOUR, () => checkpoints.prune());

  return { changes, history, checkpoints };
}
