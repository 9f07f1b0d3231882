import { SeenVersions } from '../../changes/versions.js';
import { HOUR } from '../../platform/durations.js';
import type { Core } from '../core.js';

export interface ChangesFeature {
  /** Records what a grant read, so that it cannot overwrite a later version unseen. */
  noteRead: (grantId: string, absolute: string, version: string) => void;
}

export function addChanges(core: Core): ChangesFeature {
  const seen = new SeenVersions(core.database);
  core.lifecycle.every(HOUR, () => seen.prune());
  return { noteRead: (grantId, absolute, version) => seen.note(grantId, absolute, version) };
}
