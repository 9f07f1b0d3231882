import type { SiteRule } from '../../policy/schema.js';
import type { SendCommand } from './site-guard.js';

const UNTHROTTLED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };
const SCHEME_OF_PORT: Partial<Record<number, string>> = { 80: 'ws', 443: 'wss' };

/** A WebSocket is never paused for screening, but a tab can be made offline for some addresses. */
export function blockSockets(sites: SiteRule[], send: SendCommand): void {
  const matchedNetworkConditions = sites.map((site) => ({
    urlPattern: patternOf(site),
    ...UNTHROTTLED,
  }));
  const rules = { offline: true, matchedNetworkConditions };
  // Not awaited, since a page with a dialog answers nothing. An older browser lacks the command.
  send('Network.emulateNetworkConditionsByRule', rules).catch(() => undefined);
}

/** In the syntax of `URLPattern`, to which an address on its scheme's usual port has no port. */
function patternOf({ hostname, port }: SiteRule): string {
  const host = hostPatternOf(hostname);
  const scheme = port === undefined ? undefined : SCHEME_OF_PORT[port];
  return scheme ? `${scheme}://${host}` : `ws{s}?://${host}:${port ?? '*'}`;
}

function hostPatternOf(hostname: string): string {
  if (hostname === '*') return hostname;
  if (hostname.startsWith('[')) return hostname.replaceAll(':', '\\:');
  return `{*.}?${hostname.replace(/\.$/, '')}{.}?`;
}
