import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect } from 'node:net';
import { DEFAULT_LIMITS } from '../config/limits.js';
import { messageOf } from '../lib/failure.js';

const MAX_ANSWER_BYTES = 4096;

/** The result of one request for `/healthz`. */
export type Probe =
  | { outcome: 'ok' | 'no_dns' | 'unreachable' | 'silent' | 'wrong_host' }
  | { outcome: 'broken'; cause: string }
  | { outcome: 'blocked' | 'no_connector' | 'no_origin' | 'foreign'; status: number }
  | { outcome: 'wrong_issuer'; issuer: string };

interface ProbeOptions {
  /** The issuer that should answer. By default, the address itself. */
  issuer?: string;
  userAgent?: string;
  timeoutMs?: number;
}

/** Asks for `/healthz` at an address that the owner configured, as a client would reach it. */
export async function probe(address: string, options: ProbeOptions = {}): Promise<Probe> {
  const { issuer = address, userAgent = 'Gatehouse', timeoutMs = DEFAULT_LIMITS.probeMs } = options;
  const url = new URL('/healthz', address);
  if (!(await resolves(hostOf(url)))) return { outcome: 'no_dns' };
  try {
    const response = await fetch(url, {
      headers: { 'user-agent': userAgent },
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    return await classify(response, issuer);
  } catch (error) {
    // Silence means a dead tunnel only if the edge itself can be reached.
    if (!(await acceptsConnections(url, timeoutMs))) return { outcome: 'unreachable' };
    const { name, cause } = error as Error;
    if (name === 'TimeoutError') return { outcome: 'silent' };
    return { outcome: 'broken', cause: messageOf(cause ?? error) };
  }
}

export function resolves(hostname: string): Promise<boolean> {
  return lookup(hostname).then(
    () => true,
    () => false,
  );
}

async function classify(response: Response, expected: string): Promise<Probe> {
  const { status } = response;
  const { issuer, error } = await readAnswer(response);
  if (status === 200 && typeof issuer === 'string') {
    return issuer === expected ? { outcome: 'ok' } : { outcome: 'wrong_issuer', issuer };
  }
  if (error === 'invalid_host') return { outcome: 'wrong_host' };
  if (status === 403 || status === 429) return { outcome: 'blocked', status };
  if (status === 530) return { outcome: 'no_connector', status };
  if (status === 502) return { outcome: 'no_origin', status };
  if (status === 504 || (status >= 520 && status <= 524)) return { outcome: 'silent' };
  return { outcome: 'foreign', status };
}

/** Whatever answers may not be Gatehouse, so only a short JSON body is read. */
async function readAnswer(response: Response): Promise<{ issuer?: unknown; error?: unknown }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) return {};
    chunks.push(chunk);
  }
  try {
    return { ...JSON.parse(Buffer.concat(chunks).toString()) };
  } catch {
    return {};
  }
}

async function acceptsConnections(url: URL, timeoutMs: number): Promise<boolean> {
  const socket = connect(Number(url.port || (url.protocol === 'https:' ? 443 : 80)), hostOf(url));
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(timeoutMs) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Without the brackets of an IPv6 address. */
function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}
