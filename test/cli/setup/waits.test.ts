import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test, vi } from 'vitest';
import { DEFAULT_LIMITS, type Limits } from '../../../src/config/limits.js';
import { MINUTE, HOUR, SECOND } from '../../../src/lib/durations.js';
import { freezeClocks, pollPast, skipAhead, until } from '../../support/clock.js';
import { standInInstance } from '../../support/instance.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { createSite } from '../../support/site.js';

const site = await createSite({ env: { GATEHOUSE_TUNNEL: 'quick' } });
for (const [name, value] of Object.entries(site.env)) vi.stubEnv(name, value);
afterAll(() => void vi.unstubAllEnvs());
// Only now: the user's folder is looked up as they load.
const { createNamedTunnel } = await import('../../../src/cli/setup/named-tunnel.js');
const { verifyStep } = await import('../../../src/cli/setup/verify.js');
const { Wizard } = await import('../../../src/cli/setup/wizard.js');

function newWizard(limits: Partial<Limits> = {}) {
  const wizard = new Wizard({ start: true, yes: true, tunnelName: 'test' });
  wizard.settings.limits = { ...DEFAULT_LIMITS, ...limits };
  return wizard;
}

const running = { command: 'start', tunnelKind: 'quick', gateway: { state: 'up' } };

test('setup waits a minute for the tunnel to connect', async () => {
  const tunnel = { state: 'down', problem: 'It is blocked.' };
  const { orders } = await standInInstance(site, { ...running, tunnel });
  freezeClocks();
  const checked = verifyStep.run(newWizard()).catch(String);
  await until(() => orders() > 2);
  await pollPast(MINUTE, orders);
  expect(await checked).toMatch(/It is blocked.\n"gatehouse doctor"/);
});

test('setup waits a limited time for a new address to answer', async () => {
  let probes = 0;
  const edge = await serveOnLoopback((_, response) => response.writeHead(530).end(`${probes++}`));
  await standInInstance(site, { ...running, issuer: edge.url, tunnel: { state: 'up' } });
  freezeClocks();
  const checked = verifyStep.run(newWizard({ newAddressMs: 5 * SECOND })).catch(String);
  await until(() => probes === 1);
  skipAhead(5 * SECOND - 1);
  await until(() => probes >= 2);
  expect(await Promise.race([checked, sleep(200, 'waiting')])).toBe('waiting');
  skipAhead(1);
  expect(await checked).toMatch(/answers 530[^]*Your answers are saved/);
});

test.each([
  ['login', { cloudflaredLoginMs: 50, cloudflaredCommandMs: HOUR }],
  ['create', { cloudflaredLoginMs: HOUR, cloudflaredCommandMs: 50 }],
])('cloudflared tunnel %s has a time limit', async (command, limits) => {
  const program = join(site.root, 'cloudflared');
  writeFileSync(program, '#!/bin/sh\nexec sleep 600\n', { mode: 0o755 });
  const account = join(site.user, '.cloudflared');
  rmSync(account, { recursive: true, force: true });
  mkdirSync(account);
  if (command !== 'login') writeFileSync(join(account, 'cert.pem'), '');
  const wizard = newWizard(limits);
  Object.assign(wizard.ask, { isInteractive: true, tell() {}, text: async () => 'test' });
  const created = createNamedTunnel(wizard, program, 'gate.example.com').catch(String);
  expect(await created).toContain(
    `"cloudflared tunnel ${command}" failed: it took over 0.05 seconds`,
  );
});
