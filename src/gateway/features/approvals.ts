import type { Core } from '../core.js';

export type ApprovalsFeature = object;

export function addApprovals(_core: Core): ApprovalsFeature {
  return {};
}
