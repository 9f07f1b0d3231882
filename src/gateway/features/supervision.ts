import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export type SupervisionFeature = object;

export function addSupervision(_core: Core, _jobs: JobsFeature): SupervisionFeature {
  return {};
}
