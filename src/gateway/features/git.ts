import type { Core } from '../core.js';
import type { ChangesFeature } from './changes.js';
import type { JobsFeature } from './jobs.js';

export type GitFeature = object;

export function addGit(_core: Core, _changes: ChangesFeature, _jobs: JobsFeature): GitFeature {
  return {};
}
