import Fastify, { type FastifyHttpOptions, type FastifyInstance } from 'fastify';
import type { Server } from 'node:http';

function noRouteSchemas(): never {
  throw new Error('Routes validate with zod, not with Fastify schemas');
}

/** Fastify without its schema compilers, which are a hundred modules to load and never used. */
export function createHttpServer(options: FastifyHttpOptions<Server>): FastifyInstance {
  const compilersFactory = { buildValidator: noRouteSchemas, buildSerializer: noRouteSchemas };
  return Fastify({ ...options, schemaController: { compilersFactory } });
}
