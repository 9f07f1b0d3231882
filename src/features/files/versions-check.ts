import type { Changes } from '../../changes/changes.js';
import { fault, type HealthCheck, ok, warning } from '../../health/registry.js';
import { MINUTE } from '../../lib/durations.js';

/** Checks that what undo would write back is still there, and still has its hash. */
export function savedVersionsCheck({ saved, store }: Changes): HealthCheck {
  return {
    name: 'saved versions',
    causes: ['database'],
    isOnRequest: true,
    async run() {
      const audit = await saved.audit((hash) => store.needs(hash), AbortSignal.timeout(MINUTE));
      const { checked, lost, damagedFiles } = audit;
      const aside = `small.db was damaged, and was set aside as ${damagedFiles.join(', ')}.`;
      if (lost > 0) {
        const summary = `${lost} of ${checked} saved versions are damaged or missing, so the changes that need them cannot be undone.`;
        return fault(
          damagedFiles.length > 0 ? `${summary} ${aside}` : summary,
          `Stop Gatehouse and restore ${saved.folder} from a backup. Without one, new changes are still kept, and the old ones expire.`,
        );
      }
      if (damagedFiles.length > 0) {
        return warning(aside, 'Undo still reads from it. Delete it after 30 days.');
      }
      if (checked === 0) return undefined;
      const extent = audit.isComplete ? '' : ' There was no time to check the rest.';
      return ok(`${checked} saved versions are sound.${extent}`);
    },
  };
}
