import type { FastifyRequest, RouteShorthandOptions } from 'fastify';
import ipaddr from 'ipaddr.js';

/** The caller's address as Cloudflare reports it. One household holds a whole IPv6 /64. */
function callerAddress(request: FastifyRequest): string {
  const reported = String(request.headers['cf-connecting-ip']);
  if (!ipaddr.isValid(reported)) return request.ip;
  return ipaddr.process(reported).toByteArray().slice(0, 8).join('.');
}

/** Route options that limit each caller to so many requests a minute. */
export function perMinute(max: number): RouteShorthandOptions {
  return { config: { rateLimit: { max, timeWindow: '1 minute', keyGenerator: callerAddress } } };
}

/**
 * Hosted clients share their addresses with every stranger who uses the same service, so a
 * request that proves a connection is counted against that connection instead.
 */
export function perMinuteByConnection(
  connectionOf: (request: FastifyRequest) => string | undefined | Promise<string | undefined>,
): RouteShorthandOptions {
  const keyGenerator = async (request: FastifyRequest): Promise<string> => {
    const connection = await connectionOf(request);
    return connection ? `connection ${connection}` : callerAddress(request);
  };
  const max = (_request: FastifyRequest, key: string): number =>
    key.startsWith('connection ') ? 600 : 120;
  return {
    config: { rateLimit: { max, timeWindow: '1 minute', hook: 'preHandler', keyGenerator } },
  };
}
