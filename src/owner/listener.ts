import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import helmet from '@fastify/helmet';
import type { FastifyError, FastifyInstance } from 'fastify';
import { ZodError } from 'zod';
import type { Settings } from '../config/settings.js';
import type { Journal } from '../journal/journal.js';
import type { Log } from '../journal/log.js';
import { baseStylesSource } from '../pages/styles.js';
import { sameSecret } from '../lib/secrets.js';
import { createHttpServer } from '../lib/http-server.js';
import { explainError } from '../lib/system-errors.js';
import type { Database } from '../store/database.js';
import { DashboardCredentials } from './credentials.js';
import { registerShell } from './dashboard/shell.js';

const CONTENT_SECURITY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  styleSrc: ["'self'", baseStylesSource],
  connectSrc: ["'self'"],
  imgSrc: ['data:'],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

/** A tunnel that is pointed here by mistake may rewrite Host, but it adds one of these. */
const PROXY_HEADERS = ['cf-ray', 'cf-connecting-ip', 'x-forwarded-for', 'forwarded'];

/** Adds routes under `/api`, all of which need the owner's credential. */
export type ApiRoutes = (api: FastifyInstance) => void;

export type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

interface AdminParts {
  upgrades: Map<string, Upgrade>;
  settings: Settings;
  adminKey: string;
  log: Log;
  database: Database;
  journal: Journal;
  apiRoutes: ApiRoutes[];
}

/** Builds the owner's listener. It is never tunnelled, and does not trust loopback requests. */
export function buildAdminListener(parts: AdminParts): FastifyInstance {
  const { settings, adminKey, apiRoutes } = parts;
  const app = createHttpServer({ forceCloseConnections: true });
  const credentials = new DashboardCredentials(parts.database);

  void app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: CONTENT_SECURITY },
    xFrameOptions: { action: 'deny' },
    referrerPolicy: { policy: 'same-origin' },
    strictTransportSecurity: false,
  });
  app.addHook('onRequest', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    const { host, origin } = request.headers;
    if (!isDirect(request.raw, settings) || (origin !== undefined && origin !== `http://${host}`)) {
      return reply.code(403).send({ error: 'forbidden', message: `Use ${settings.adminUrl}.` });
    }
  });
  routeUpgrades(app, parts);
  explainErrors(app, parts.log);

  void app.register(async (pages) => registerShell(pages, credentials, parts.journal));
  void app.register(
    async (api) => {
      api.addHook('onRequest', async (request, reply) => {
        const token = /^Bearer (\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
        if (sameSecret(token, adminKey) || credentials.isSession(token)) return;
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

function isDirect({ headers }: IncomingMessage, settings: Settings): boolean {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${settings.ADMIN_PORT}`);
  return hosts.includes(headers.host ?? '') && !PROXY_HEADERS.some((name) => name in headers);
}

function routeUpgrades(app: FastifyInstance, { upgrades, settings }: AdminParts): void {
  const upgraded = new Set<Duplex>();
  app.server.on('upgrade', (request, socket, head) => {
    upgraded.add(socket);
    socket.once('close', () => upgraded.delete(socket));
    const upgrade = upgrades.get(request.url ?? '');
    if (upgrade && isDirect(request, settings)) upgrade(request, socket, head);
    else socket.destroy();
  });
  app.addHook('preClose', async () => upgraded.forEach((socket) => socket.destroy()));
}

function explainErrors(app: FastifyInstance, log: Log): void {
  app.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: 'not_found', message: 'The admin API has no such route.' }),
  );
  app.setErrorHandler<FastifyError>((error, _request, reply) => {
    if (error instanceof ZodError) {
      const lines = error.issues.map(({ path, message }) =>
        [path.join('.'), message].filter(Boolean).join(': '),
      );
      return reply.code(400).send({ error: 'invalid_request', message: lines.join('\n') });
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
}
