import { setTimeout as sleep } from 'node:timers/promises';
import { askInstance, type InstanceStatus } from '../../src/health/instance.js';
import { startEdge } from './cloudflared.js';
import { createSite, type Site, type SiteOptions } from './site.js';

/** Runs `gatehouse start` in a site, and waits until its banner ends with the next step. */
export async function supervise(site: Site, args: string[] = []) {
  const child = site.cli(['start', ...args]);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  while (!output.includes('Next:')) {
    if (child.exitCode !== null) throw new Error(`start failed: ${output}`);
    await sleep(50);
  }
  const status = async () => (await askInstance(site.settings.home, 'status')) as InstanceStatus;
  return { child, output: () => output, status };
}

/** A site whose settings name the stand-in cloudflared. Nothing is running yet. */
export async function createTunnelSite(kind: 'quick' | 'token', options: SiteOptions = {}) {
  const edge = await startEdge();
  const named = { GATEHOUSE_TUNNEL_TOKEN: edge.token, GATEHOUSE_PUBLIC_URL: edge.namedUrl };
  const env = {
    GATEHOUSE_CLOUDFLARED_PATH: edge.program,
    GATEHOUSE_TUNNEL: kind === 'quick' ? 'quick' : 'cloudflare',
    ...(kind === 'token' && named),
    ...options.env,
  };
  const site = await createSite({ ...options, env });
  edge.rules.origin = site.url;
  return { ...site, edge };
}

/**
 * `gatehouse start` behind the stand-in tunnel. Point any client at `publicUrl`, the issuer.
 * The site's `connect` and `grant` fit a token tunnel only, whose address is known beforehand.
 */
export async function startTunnelled(kind: 'quick' | 'token' = 'token', options: SiteOptions = {}) {
  const site = await createTunnelSite(kind, options);
  const running = await supervise(site);
  while ((await running.status()).tunnel?.state !== 'up') await sleep(50);
  return { ...site, ...running, publicUrl: (await running.status()).issuer };
}
