import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';
import type { DesktopFeature } from './desktop.js';

export type SystemFeature = object;

export function addSystem(
  _core: Core,
  _jobs: JobsFeature,
  _desktop: DesktopFeature,
): SystemFeature {
  return {};
}
