import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { HealthRegistry, HealthResult } from '../../health/registry.js';
import { SECOND } from '../../lib/durations.js';
import { DashboardCredentials } from '../credentials.js';
import type { DashboardParts } from '../dashboard/views/context.js';
import type { ApiRoutes } from '../listener.js';

const viewPath = z.object({ '*': z.string() });

export function dashboardRoutes(parts: DashboardParts & { health: HealthRegistry }): ApiRoutes {
  const credentials = new DashboardCredentials(parts.database);
  // Health reports are cached, since pages refresh often and some checks use the network.
  const reports = new LRUCache<'health', HealthResult[]>({
    max: 1,
    ttl: 5 * SECOND,
    allowStale: true,
    fetchMethod: () => parts.health.report(),
  });

  return (api) => {
    api.post('/dashboard/links', () => ({
      url: `${parts.settings.adminUrl}/dashboard#code=${credentials.newLinkCode()}`,
    }));
    api.delete('/dashboard/sessions', () => {
      credentials.signOutAll();
      return {};
    });

    api.get('/views/*', async (request) => {
      const { renderView } = await import('../dashboard/views/render.js');
      const recentHealth = async (): Promise<HealthResult[]> =>
        (await reports.fetch('health')) ?? [];
      const context = { ...parts, query: request.query, recentHealth };
      return renderView(viewPath.parse(request.params)['*'], context);
    });
  };
}
