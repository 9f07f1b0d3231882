import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import { z, ZodError } from 'zod';
import type { Settings } from '../config/settings.js';
import type { Log } from '../journal/log.js';
import { sameSecret } from '../platform/secrets.js';
import { explainError } from '../platform/system-errors.js';

/** Adds routes under `/api`, all of which need the owner's credential. */
export type ApiRoutes = (api: FastifyInstance) => void;

export type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

interface AdminParts {
  upgrades: Map<string, Upgrade>;
  settings: Settings;
  adminKey: string;
  log: Log;
  apiRoutes: ApiRoutes[];
}

/** The owner's listener. It is never tunnelled, and trusts no request for coming from loopback. */
export function buildAdminListener({
  settings,
  adminKey,
  log,
  apiRoutes,
  upgrades,
}: AdminParts): FastifyInstance {
  const app = Fastify({ forceCloseConnections: true });
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${settings.ADMIN_PORT}`);

  app.addHook('onRequest', async (request, reply) => {
    const { host = '', origin } = request.headers;
    if (!hosts.includes(host) || (origin !== undefined && origin !== `http://${host}`)) {
      return reply.code(403).send({ error: 'forbidden', message: `Use ${settings.adminUrl}.` });
    }
  });

  const upgraded = new Set<Duplex>();
  app.server.on('upgrade', (request, socket, head) => {
    upgraded.add(socket);
    socket.once('close', () => upgraded.delete(socket));
    const upgrade = upgrades.get(request.url ?? '');
    if (upgrade && hosts.includes(request.headers.host ?? '')) upgrade(request, socket, head);
    else socket.destroy();
  });
  app.addHook('preClose', async () => upgraded.forEach((socket) => socket.destroy()));

  app.setErrorHandler<FastifyError>((error, _request, reply) => {
    if (error instanceof ZodError) {
      return reply.code(400).send({ error: 'invalid_request', message: z.prettifyError(error) });
    }
    const failure = explainError(error);
    if (failure) {
      const status = failure.code === 'not_found' ? 404 : 400;
      return reply.code(status).send({ error: failure.code, message: failure.message });
    }
    if (error.statusCode && error.statusCode < 500) {
      return reply
        .code(error.statusCode)
        .send({ error: 'invalid_request', message: error.message });
    }
    log.error({ err: error }, 'An admin request failed');
    return reply.code(500).send({ error: 'internal', message: 'See "gatehouse logs".' });
  });

  void app.register(
    async (api) => {
      api.addHook('onRequest', async (request, reply) => {
        if (sameSecret(request.headers.authorization ?? '', `Bearer ${adminKey}`)) return;
        return reply
          .code(401)
          .header('www-authenticate', 'Bearer realm="Gatehouse admin"')
          .send({ error: 'unauthorized', message: "Send the owner's key as a Bearer header." });
      });
      for (const addRoutes of apiRoutes) addRoutes(api);
    },
    { prefix: '/api' },
  );
  return app;
}
