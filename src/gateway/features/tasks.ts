import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export type TasksFeature = object;

export function addTasks(_core: Core, _jobs: JobsFeature): TasksFeature {
  return {};
}
