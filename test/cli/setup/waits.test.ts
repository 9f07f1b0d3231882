import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { MINUTE } from '../../../src/lib/durations.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { createSite } from '../../support/site.js';
import { holdSleeps, pollPast, skipAhead, until } from '../../support/clock.js';
import { standInInstance } from '../../support/instance.js';

const site = await createSite({ env: { GATEHOUSE_TUNNEL: 'quick' } });
for (const [name, value] of Object.entries(site.env)) vi.stubEnv(name, value);
afterAll(() => void vi.unstubAllEnvs());
// Only now: the user's folder is looked up as they load.
const { createNamedTunnel } = await import('../../../src/cli/setup/named-tunnel.js');
const { trialStep } = await import('../../../src/cli/setup/trial.js');
const { Walk } = await import('../../../src/cli/setup/walk.js');

const newWalk = () => new Walk({ start: true, yes: true, tunnelName: 'test' });
const running = { command: 'start', tunnelKind: 'quick', gateway: { state: 'up' } };

test('setup waits a minute for the tunnel to connect', async () => {
  const tunnel = { state: 'down', problem: 'It is blocked.' };
  const { orders } = await standInInstance(site, { ...running, tunnel });
  skipAhead(0);
  const checked = trialStep.run(newWalk()).catch(String);
  await until(() => orders() > 2);
  await pollPast(MINUTE, orders);
  expect(await checked).toMatch(/It is blocked.\n"gatehouse doctor"/);
});

test('setup waits a minute for a new address to answer', async () => {
  let probes = 0;
  const edge = await serveOnLoopback((_, response) => response.writeHead(530).end(`${probes++}`));
  await standInInstance(site, { ...running, issuer: edge.url, tunnel: { state: 'up' } });
  skipAhead(0);
  const pauses = holdSleeps(1000);
  const checked = trialStep.run(newWalk()).catch(String);
  await pauses.reached();
  skipAhead(MINUTE - 1);
  await pauses.expire();
  await pauses.reached();
  expect(probes).toBe(2);
  skipAhead(1);
  await pauses.expire();
  expect(await checked).toMatch(/answers 530[^]*Your answers are saved/);
});

test.each([
  ['login', 15 * MINUTE, '15 minutes'],
  ['create', MINUTE, 'a minute'],
])('cloudflared tunnel %s has %i ms', async (command, limit, words) => {
  const program = join(site.root, 'cloudflared');
  writeFileSync(program, '#!/bin/sh\nexec sleep 600\n', { mode: 0o755 });
  const account = join(site.user, '.cloudflared');
  rmSync(account, { recursive: true, force: true });
  mkdirSync(account);
  if (command !== 'login') writeFileSync(join(account, 'cert.pem'), '');
  const walk = newWalk();
  Object.assign(walk.ask, { isInteractive: true, tell() {}, text: async () => 'test' });
  const sleeps = holdSleeps(limit);
  const created = createNamedTunnel(walk, program, 'gate.example.com').catch(String);
  await sleeps.expire();
  expect(await created).toContain(`"cloudflared tunnel ${command}" failed: it took over ${words}`);
});
