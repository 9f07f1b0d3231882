import type { Server } from 'node:http';
import { matchesDomainPatternWithPort } from '@anthropic-ai/sandbox-runtime/dist/sandbox/domain-pattern.js';
import { createHttpProxyServer } from '@anthropic-ai/sandbox-runtime/dist/sandbox/http-proxy.js';
import {
  canonicalizeHost,
  isValidHost,
  resolveParentProxy,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/parent-proxy.js';
import {
  createResolvedAddressGuard,
  type Resolver,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/resolved-address-guard.js';
import type { SandboxSpec } from './spec.js';

interface ProxyOptions {
  onRefused: (host: string) => void;
  /** The password, where other programs can reach the proxy's port. */
  token?: string;
  resolve?: Resolver;
}

/**
 * One command's way to its allowed hosts. A name that resolves to this computer, or to a link-local
 * or cloud metadata address, is refused even if it is allowed.
 */
export function createProxy(
  { hosts, ownPorts, upstream }: Pick<SandboxSpec, 'hosts' | 'ownPorts' | 'upstream'>,
  { onRefused, token, resolve }: ProxyOptions,
): Server {
  const guard = createResolvedAddressGuard({ resolve });
  return createHttpProxyServer({
    filter(port, given) {
      const host = isValidHost(given) ? canonicalizeHost(given) : undefined;
      if (!host || ownPorts.includes(port)) return false;
      if (hosts.some((pattern) => matchesDomainPatternWithPort(host, port, pattern))) return true;
      onRefused(port === 80 || port === 443 ? host : `${host}:${port}`);
      return false;
    },
    lookupFor: (port) => guard.lookupFor(port),
    parentProxy: resolveParentProxy(upstream),
    proxyAuthToken: token,
  });
}
