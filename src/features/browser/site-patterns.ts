// Site rules in the three syntaxes in which Chromium can block what DevTools cannot pause.
import type { SiteRule } from '../../policy/schema.js';
import type { BlockRule } from './extension/protocol.js';
import type { SendCommand } from './site-guard.js';

const UNTHROTTLED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
const SCHEME_OF_PORT: Partial<Record<number, string>> = { 80: 'ws', 443: 'wss' };
const LOOPBACK_GLOBS = ['127.*.*.*', '0.0.0.0', '[::]', '[::1]', '[::ffff:7f*]', '[::ffff:0:0]'];
const LOOPBACK_REGEX = String.raw`(([^/]*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::[^/]*\])`;

/** For `--host-resolver-rules`, which holds for every connection of a browser, from its start. */
export function resolverRules(sites: SiteRule[]): string {
  const rules = sites.flatMap(({ hostname, port }) =>
    globsOf(hostname).map((host) => `MAP ${host}:${port ?? '*'} ~NOTFOUND`),
  );
  return rules.join(',');
}

/** Takes one page, frame or worker offline for the WebSockets of these sites. */
export function blockSockets(sites: SiteRule[], send: SendCommand): void {
  const matchedNetworkConditions = sites
    .flatMap(socketPatternsOf)
    .map((urlPattern) => ({ urlPattern, ...UNTHROTTLED }));
  const rules = { offline: true, matchedNetworkConditions };
  // Not awaited, since a page with a dialog answers nothing. An older browser lacks the command.
  send('Network.emulateNetworkConditionsByRule', rules).catch(() => undefined);
}

/** For the extension's `declarativeNetRequest`, in which the highest priority wins. */
export function blockRules(blocked: SiteRule[], allowed: SiteRule[] | undefined): BlockRule[] {
  const rules = blocked.map((site): BlockRule => ({
    priority: 3,
    type: 'block',
    ...matching(site),
  }));
  if (!allowed) return rules;
  return [
    ...rules,
    ...allowed.map((site): BlockRule => ({ priority: 2, type: 'allow', ...matching(site) })),
    { priority: 1, type: 'block', regexFilter: '^http', isForPages: true },
  ];
}

function matching({ hostname, port }: SiteRule): Pick<BlockRule, 'regexFilter' | 'requestDomains'> {
  const isLoopback = hostname === 'localhost';
  const host = isLoopback ? LOOPBACK_REGEX : String.raw`([^/:]*|\[.*\])`;
  const ports =
    port === undefined ? String.raw`(:\d+)?` : `(:${port})${port in SCHEME_OF_PORT ? '?' : ''}`;
  return {
    regexFilter: `^[a-z]+://([^/]*@)?${host}${ports}/`,
    requestDomains: isLoopback || hostname === '*' ? undefined : [hostname],
  };
}

function globsOf(hostname: string): string[] {
  if (hostname === '*' || hostname.startsWith('[')) return [hostname];
  const names = [hostname, `*.${hostname}`].flatMap((name) => [name, `${name}.`]);
  return hostname === 'localhost' ? [...names, ...LOOPBACK_GLOBS] : names;
}

/** In the syntax of `URLPattern`, to which an address on its scheme's usual port has no port. */
function socketPatternsOf({ hostname, port }: SiteRule): string[] {
  const scheme = port === undefined ? undefined : SCHEME_OF_PORT[port];
  return hostPatternsOf(hostname).map((host) =>
    scheme ? `${scheme}://${host}` : `ws{s}?://${host}:${port ?? '*'}`,
  );
}

function hostPatternsOf(hostname: string): string[] {
  if (hostname === '*') return [hostname];
  if (hostname.startsWith('[')) return [hostname.replaceAll(':', '\\:')];
  const name = `{*.}?${hostname}{.}?`;
  if (hostname !== 'localhost') return [name];
  return [name, '127.0.0.1', '127.*', '0.0.0.0', String.raw`[\:\:*]`];
}
