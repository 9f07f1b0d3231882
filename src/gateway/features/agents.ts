import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export type AgentsFeature = object;

export function addAgents(_core: Core, _jobs: JobsFeature): AgentsFeature {
  return {};
}
