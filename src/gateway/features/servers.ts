import { SECOND } from '../../platform/durations.js';
import { checkMounts } from '../../tools/servers/health.js';
import { Mounts } from '../../tools/servers/mounts.js';
import type { Core } from '../core.js';

export function addServers(core: Core): void {
  const { redactor, lifecycle } = core;
  const mounts = new Mounts(core);
  core.toolbox.mount(mounts);
  core.health.add({ name: 'servers', run: () => checkMounts(mounts, redactor) });
  // Ends a server that the owner has removed, even if no call comes.
  lifecycle.every(5 * SECOND, () => mounts.available());
  lifecycle.onStop(() => mounts.close());
}
