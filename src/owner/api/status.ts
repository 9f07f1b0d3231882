import type { CallPath } from '../../calls/call-path.js';
import type { Settings } from '../../config/settings.js';
import type { Grants } from '../../grants/grants.js';
import type { HealthRegistry } from '../../health/registry.js';
import { version } from '../../lib/install.js';
import type { ApiRoutes } from '../listener.js';

export interface GatewayStatus {
  version: string;
  pid: number;
  startedAt: number;
  issuer: string;
  resource: string;
  grants: number;
  callsInProgress: number;
}

interface StatusParts {
  settings: Settings;
  grants: Grants;
  health: HealthRegistry;
  calls: CallPath;
}

export function statusRoutes({ settings, grants, health, calls }: StatusParts): ApiRoutes {
  const startedAt = Date.now();
  return (api) => {
    api.get('/status', (): GatewayStatus => ({
      version,
      pid: process.pid,
      startedAt,
      issuer: settings.issuer,
      resource: settings.resource,
      grants: grants.listLive().length,
      callsInProgress: calls.callsInProgress,
    }));
    api.get('/health', () => health.report());
    api.post('/health/full', () => health.report({ isFull: true }));
  };
}
