import Fastify, { type FastifyInstance } from 'fastify';
import { BUILT_IN_SCOPES } from '../grants/scopes.js';
import { registerMcpEndpoint } from '../mcp/endpoint.js';
import type { Core } from './core.js';

/** The listener that the tunnel reaches: OAuth and `/mcp`. */
export function buildPublicListener(core: Core): FastifyInstance {
  const app = Fastify({ keepAliveTimeout: 120_000 });
  app.get('/healthz', () => ({ status: 'ok', issuer: core.settings.issuer }));
  app.get('/readyz', () => ({ status: 'ready' }));
  registerMcpEndpoint(app, {
    ...core,
    issuer: core.settings.issuer,
    offeredScopes: () => [...BUILT_IN_SCOPES],
    onTokenRefused: () => {},
  });
  return app;
}
