import type { Settings } from '../../config/settings.js';
import { homeChecks } from '../../health/home-checks.js';
import { PROGRAM_CHECKS } from '../../health/program-checks.js';
import { type HealthCheck, ok } from '../../health/registry.js';
import { settingsChecks } from '../../health/settings-checks.js';
import { policyChecks } from '../../policy/health.js';
import type { PolicyFile } from '../../policy/policy-file.js';
import type { Core } from '../core.js';

export function addHealth({ settings, policy, health, apiRoutes }: Core): void {
  health.add(...foundationChecks(settings, policy), {
    name: 'gateway',
    run: () => ok(`Running on ports ${settings.PORT} and ${settings.ADMIN_PORT}.`),
  });
  apiRoutes.push((api) => {
    api.post('/health/full', () => health.report({ withCostly: true }));
  });
}

/** They need no gateway, so they also say why one cannot be built. */
export function foundationChecks(settings: Settings, policy: PolicyFile): HealthCheck[] {
  return [
    ...PROGRAM_CHECKS,
    ...settingsChecks(settings),
    ...homeChecks(settings),
    ...policyChecks(policy),
  ];
}
