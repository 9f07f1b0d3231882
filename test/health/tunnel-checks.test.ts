import { beforeAll, describe, expect, test, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/config/limits.js';
import { HealthRegistry } from '../../src/health/registry.js';
import { checkPublicAddress, tunnelChecks } from '../../src/health/tunnel-checks.js';
import { TunnelMonitor } from '../../src/supervisor/tunnel-monitor.js';
import { freePort, serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';
import { createTunnelSite, startTunnelled } from '../support/supervised.js';

const knownNames = vi.hoisted(() => new Set(['127.0.0.1']));
vi.mock('node:dns/promises', () => ({
  lookup: async (name: string) => {
    if (!knownNames.has(name)) throw new Error('ENOTFOUND');
  },
}));

async function checkAddress(url: string) {
  const { settings } = await createSite({ env: { GATEHOUSE_PUBLIC_URL: url } });
  const finding = await checkPublicAddress(settings);
  return `${finding?.state}: ${finding?.summary} ${finding?.fix}`;
}

describe('while the gateway is down', () => {
  test('530 is a missing connector, and a stopped tunnel is shown as its cause', async () => {
    const { settings, edge } = await createTunnelSite('token');
    expect(await checkAddress(edge.namedUrl)).toMatch(/^fault: .*530: no connector/);
    const registry = new HealthRegistry();
    registry.add(...tunnelChecks(settings));
    expect(await registry.report()).toMatchObject([{ name: 'tunnel', state: 'fault' }]);
  });

  test('a name that is not in DNS, and an address that takes no connection', async () => {
    expect(await checkAddress('https://gate.invalid')).toMatch(/^fault: .*DNS.*route dns/);
    expect(await checkAddress(`http://127.0.0.1:${await freePort()}`)).toMatch(/cannot be reached/);
  });

  test.each([
    [200, '{"status":"ok","issuer":"https://old.example"}', /issuer is https:\/\/old.example/],
    [403, '{"error":"invalid_host"}', /issuer is another address.*GATEHOUSE_PUBLIC_URL/],
    [403, 'blocked', /Bot Fight Mode/],
    [502, '', /cannot reach the gateway/],
    [524, '', /does not answer/],
    [200, '<p>Parked</p>'.repeat(1000), /not as Gatehouse/],
    [302, 'null', /answers 302/],
  ])('an answer of %i is explained (%#)', async (status, body, explanation) => {
    const { url } = await serveOnLoopback((_request, response) =>
      response.writeHead(status).end(body),
    );
    expect(await checkAddress(url)).toMatch(explanation);
  });

  test('with no public address there is nothing to check', async () => {
    expect(await checkPublicAddress((await createSite()).settings)).toBeUndefined();
  });
});

describe('through a running quick tunnel', () => {
  let site: Awaited<ReturnType<typeof startTunnelled>>;
  beforeAll(async () => {
    site = await startTunnelled('quick');
  });

  test('the live address is checked', async () => {
    const summary = `${site.publicUrl} reaches this gateway.`;
    expect(await checkPublicAddress(site.settings)).toEqual({ state: 'ok', summary });
  });

  test('status names the Cloudflare setting that blocks AI clients', async () => {
    site.edge.rules.blockedAgents = /ChatGPT-User/;
    expect((await site.cli(['status'])).stdout).toMatch(
      /Fault .*AI clients[^]*Next: .*"Block AI bots"/,
    );
  });
});

test('a quick tunnel whose name has vanished is replaced only if DNS itself works', async () => {
  const monitor = new TunnelMonitor('', true, { ...DEFAULT_LIMITS, replaceAfterMs: 0 });
  const seen = { isReady: false, address: 'https://gone.quick.invalid', justWoke: false };
  expect((await monitor.check(seen)).replace).toBeUndefined();
  knownNames.add('quick.invalid');
  expect((await monitor.check(seen)).replace).toBe(true);
});
