import { SECOND } from '../../lib/durations.js';
import type { Feature } from '../feature.js';
import { checkMounts } from './health.js';
import { Mounts } from './mounts.js';

export const serversFeature: Feature = ({ lifecycle, policy, redactor, settings }) => {
  const mounts = new Mounts({ settings, policy, redactor });
  // Ends a server that the owner has removed, even if no call comes.
  lifecycle.every(5 * SECOND, () => mounts.available());
  lifecycle.onStop(() => mounts.close());

  return {
    toolSource: mounts,
    checks: [{ name: 'servers', run: () => checkMounts(mounts, redactor) }],
  };
};
