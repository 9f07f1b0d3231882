import type { Core } from '../core.js';

export type DesktopFeature = object;

export function addDesktop(_core: Core): DesktopFeature {
  return {};
}
