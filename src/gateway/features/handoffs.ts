import type { Core } from '../core.js';

export type HandoffsFeature = object;

export function addHandoffs(_core: Core): HandoffsFeature {
  return {};
}
