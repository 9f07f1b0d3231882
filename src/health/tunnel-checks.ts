import type { Settings } from '../config/settings.js';
import { HOUR } from '../lib/durations.js';
import { shorten } from '../lib/text.js';
import { askInstance, runningSettings } from './instance.js';
import { type Probe, probe } from './probe.js';
import { fault, type Finding, type HealthCheck } from './registry.js';

const SUPERVISED_TUNNELS: readonly Settings['TUNNEL'][] = ['quick', 'cloudflare', 'openai'];

/** A CDN rule may block only AI bots, so the check sends the user agent of one. */
const AI_USER_AGENTS = ['openai-mcp/1.0.0', 'ChatGPT-User/1.0', 'Claude-User'];

/** These checks need only the settings, so they also work while the gateway is down. */
export function tunnelChecks(settings: Settings): HealthCheck[] {
  return [
    { name: 'tunnel', causes: ['gateway', 'tunnel program'], run: () => checkTunnel(settings) },
    { name: 'public address', causes: ['tunnel'], run: () => checkPublicAddress(settings) },
  ];
}

async function checkTunnel(settings: Settings): Promise<Finding | undefined> {
  const instance = await askInstance(settings.home, 'status');
  const kind = instance?.tunnelKind ?? settings.TUNNEL;
  if (!SUPERVISED_TUNNELS.includes(kind)) return undefined;
  if (!instance?.tunnel) {
    const fix = instance
      ? '"gatehouse serve" opens none. Stop it and run "gatehouse start".'
      : 'Run "gatehouse start".';
    return fault(`The ${kind} tunnel is not running, so the edge has no connector.`, fix);
  }
  const { state, problem, movedAt = 0 } = instance.tunnel;
  if (state === 'down') {
    return fault(
      problem ?? 'The tunnel is down.',
      'Gatehouse keeps trying. If it lasts, see "gatehouse logs supervisor".',
    );
  }
  if (state === 'starting') return fault('The tunnel is still connecting.', 'Wait a few seconds.');
  if (Date.now() - movedAt < HOUR) {
    return {
      state: 'warning',
      summary: `The quick tunnel moved to ${instance.issuer}.`,
      fix: 'Connect your clients again: run "gatehouse connect".',
    };
  }
  return { state: 'ok', summary: `The ${kind} tunnel is connected.` };
}

export async function checkPublicAddress(settings: Settings): Promise<Finding | undefined> {
  const { issuer, localUrl } = await runningSettings(settings);
  if (issuer === localUrl) return undefined;
  const plain = await probe(issuer);
  if (plain.outcome !== 'ok') return explainProbe(plain, issuer, localUrl);
  const asAi = await Promise.all(AI_USER_AGENTS.map((userAgent) => probe(issuer, { userAgent })));
  if (asAi.every(({ outcome }) => outcome !== 'blocked'))
    return explainProbe(plain, issuer, localUrl);
  return fault(
    `${issuer} refuses AI clients at the edge.`,
    'In the Cloudflare dashboard, turn off "Block AI bots" and allow these clients in AI Crawl Control.',
  );
}

export function explainProbe(result: Probe, address: string, localUrl: string): Finding {
  const routeFix = `Route this hostname to ${localUrl}, or correct GATEHOUSE_PUBLIC_URL.`;
  switch (result.outcome) {
    case 'ok':
      return { state: 'ok', summary: `${address} reaches this gateway.` };
    case 'no_dns':
      return fault(
        `${new URL(address).hostname} is not found in DNS.`,
        'Check that this computer is online. A new name can take a minute; a named tunnel needs "cloudflared tunnel route dns NAME HOST".',
      );
    case 'unreachable':
      return fault(`${address} cannot be reached.`, 'Check that this computer is online.');
    case 'broken':
      return fault(
        `The request to ${address} failed: ${result.cause}.`,
        'Check the certificate of this hostname, and any proxy or sign-in page on this network.',
      );
    case 'silent':
      return fault(
        `${address} takes requests but does not answer.`,
        'Restart the tunnel: "gatehouse restart --tunnel".',
      );
    case 'blocked':
      return fault(
        `${address} refuses requests (${result.status}).`,
        'In the Cloudflare dashboard, turn off Bot Fight Mode and "Block AI bots", and exempt this hostname from WAF and Access rules.',
      );
    case 'no_connector':
      return fault(
        `${address} answers 530: no connector is attached to its tunnel.`,
        'Run "gatehouse start". If it is running, point the DNS record of this hostname at the tunnel that it runs.',
      );
    case 'no_origin':
      return fault(
        `${address} answers 502: the tunnel cannot reach the gateway.`,
        `Check that the gateway is running, and that the tunnel's service is ${localUrl}.`,
      );
    case 'foreign':
      return fault(`${address} answers ${result.status}, but not as Gatehouse.`, routeFix);
    case 'wrong_host':
      return fault(
        `${address} reaches a gateway whose issuer is another address.`,
        'Correct GATEHOUSE_PUBLIC_URL and run "gatehouse restart". A proxy must pass the Host header on unchanged.',
      );
    case 'wrong_issuer':
      return fault(
        `${address} reaches a gateway whose issuer is ${shorten(result.issuer, 200)}.`,
        `${routeFix} Then run "gatehouse restart".`,
      );
  }
}
