import type { Core } from '../core.js';

export type JobsFeature = object;

export function addJobs(_core: Core): JobsFeature {
  return {};
}
