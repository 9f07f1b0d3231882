import { tunnelRoutes } from '../../admin/api/tunnel.js';
import { tunnelChecks } from '../../health/tunnel-checks.js';
import type { Core } from '../core.js';
import type { JobsFeature } from './jobs.js';

export function addSupervision(core: Core, _jobs: JobsFeature): void {
  core.health.add(...tunnelChecks(core.settings));
  core.apiRoutes.push(tunnelRoutes(core.grants, core.accessTokens));
}
