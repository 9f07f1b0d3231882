import type { Core } from '../core.js';

export type ServersFeature = object;

export function addServers(_core: Core): ServersFeature {
  return {};
}
