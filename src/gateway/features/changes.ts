import type { Core } from '../core.js';

export type ChangesFeature = object;

export function addChanges(_core: Core): ChangesFeature {
  return {};
}
