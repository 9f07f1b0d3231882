import { statExisting } from '../../tools/files/near-misses.js';
import { gitChangeTool } from '../../tools/git/git-change.js';
import { gitInspectTool } from '../../tools/git/git-inspect.js';
import type { Core } from '../core.js';
import type { ChangesFeature } from './changes.js';
import type { JobsFeature } from './jobs.js';

export function addGit(core: Core, { checkpoints }: ChangesFeature, jobs: JobsFeature): void {
  core.toolbox.add(gitInspectTool(statExisting), gitChangeTool(checkpoints, jobs, statExisting));
}
