import Fastify, { type FastifyHttpOptions, type FastifyInstance } from 'fastify';
import type { Server } from 'node:http';

function noRouteSchemas(): never {
  throw new Error('Routes validate with zod, not with Fastify schemas');
}

/** Fastify without its schema compilers, which are a hundred modules to load and never used. */
export function createHttpServer(options: FastifyHttpOptions<Server>): FastifyInstance {
  const compilersFactory = { buildValidator: noRouteSchemas, buildSerializer: noRouteSchemas };
  const app = Fastify({
    ...options,
    return503OnClosing: false,
    schemaController: { compilersFactory },
  });
  // Unlike Fastify's own 503, this one has Retry-After, which tells a client that nothing ran.
  let isClosing = false;
  app.addHook('preClose', async () => void (isClosing = true));
  app.addHook('onRequest', (_request, reply, next) => {
    if (!isClosing) return next();
    void reply
      .code(503)
      .header('retry-after', 1)
      .send({ error: 'shutting_down', message: 'Gatehouse is stopping. Try again.' });
  });
  return app;
}
