import type { Core } from '../core.js';
import type { ChangesFeature } from './changes.js';

export type BrowserFeature = object;

export function addBrowser(_core: Core, _changes: ChangesFeature): BrowserFeature {
  return {};
}
