import { tunnelRoutes } from '../../admin/api/tunnel.js';
import type { Finding } from '../../health/registry.js';
import { tunnelChecks } from '../../health/tunnel-checks.js';
import { SECOND } from '../../platform/durations.js';
import { KeepAwake } from '../../platform/keep-awake.js';
import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export function addSupervision(core: Core, jobs: JobsFeature): void {
  core.health.add(...tunnelChecks(core.settings));
  core.apiRoutes.push(tunnelRoutes(core.grants, core.accessTokens));
  if (!core.settings.KEEP_AWAKE) return;

  const keepAwake = new KeepAwake();
  core.lifecycle.every(2 * SECOND, () => keepAwake.set(jobs.runningCount() > 0));
  core.lifecycle.onStop(() => keepAwake.set(false));
  core.health.add({ name: 'keep awake', run: () => checkKeepAwake(keepAwake) });
}

function checkKeepAwake({ problem }: KeepAwake): Finding {
  if (!problem) return { state: 'ok', summary: 'The computer stays awake while jobs run.' };
  return {
    state: 'warning',
    summary: `The computer could not be kept awake: ${problem}`,
    fix: "Turn off sleep in the system's power settings, and unset GATEHOUSE_KEEP_AWAKE.",
  };
}
