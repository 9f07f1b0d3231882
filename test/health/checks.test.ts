import fs from 'node:fs';
import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/config/limits.js';
import { homeChecks } from '../../src/health/home-checks.js';
import { probe } from '../../src/health/probe.js';
import { programChecks } from '../../src/health/program-checks.js';
import { checkGitHub } from '../../src/health/settings-checks.js';
import { tunnelChecks } from '../../src/health/tunnel-checks.js';
import { HOUR } from '../../src/lib/durations.js';
import { replaceBuiltIn } from '../support/built-ins.js';
import { skipAhead } from '../support/clock.js';
import { startInProcess } from '../support/in-process.js';
import { standInInstance } from '../support/instance.js';
import { serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';

const site = await createSite({ limits: { gitHubMs: 50 } });
const MEGABYTE = 1024 * 1024;

test.each([
  [500 * MEGABYTE, 'ok'],
  [500 * MEGABYTE - 1, 'warning'],
  [20 * MEGABYTE, 'warning'],
  [20 * MEGABYTE - 1, 'fault'],
])('a disk with %i bytes free: %s', async (bavail, state) => {
  replaceBuiltIn(fs, 'statfsSync', () => ({ bavail, bsize: 1 }) as never);
  const check = homeChecks(site.settings).find(({ name }) => name === 'disk space');
  expect((await check?.run())?.state).toBe(state);
});

test.each<[string, (url: string) => Promise<object>, object]>([
  ['an address', (url) => probe(url, { timeoutMs: 500 }), { outcome: 'silent' }],
  [
    'GitHub',
    (GITHUB_URL) => checkGitHub({ ...site.settings, GITHUB_URL, GITHUB_CLIENT_ID: 'app' }),
    { state: 'warning', summary: expect.stringContaining('no usable answer') },
  ],
])('%s has a limited time to answer a check', async (_what, check, finding) => {
  const { url } = await serveOnLoopback(() => {});
  expect(await check(url)).toMatchObject(finding);
});

test('an answer of over 4 KB to a probe comes from another program', async () => {
  async function outcomeOf(bytes: number) {
    const answer = JSON.stringify({ issuer: site.url }).padEnd(bytes);
    const { url } = await serveOnLoopback((_request, response) => response.end(answer));
    return (await probe(url, { issuer: site.url })).outcome;
  }
  expect([await outcomeOf(4096), await outcomeOf(4097)]).toEqual(['ok', 'foreign']);
});

test('a native module that loads too slowly counts as broken', async () => {
  const checks = programChecks({ ...DEFAULT_LIMITS, nativeModuleLoadMs: 1 });
  const finding = await checks.find(({ name }) => name === 'native modules')?.run();
  expect(finding).toMatchObject({ summary: expect.stringContaining('do not load') });
});

test("a quick tunnel's move is a warning for an hour", async () => {
  skipAhead(0);
  const tunnel = { state: 'up', movedAt: Date.now() };
  await standInInstance(site, { tunnelKind: 'quick', tunnel });
  const [check] = tunnelChecks(site.settings);
  skipAhead(HOUR - 1);
  expect((await check.run())?.state).toBe('warning');
  skipAhead(1);
  expect((await check.run())?.state).toBe('ok');
});

test('a refused attempt to connect is a warning for an hour', async () => {
  const gateway = await startInProcess();
  skipAhead(0);
  await fetch(`${gateway.url}/.well-known/oauth-authorization-server`);
  await fetch(`${gateway.url}/oauth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ redirect_uris: ['https://unlisted.example/callback'] }),
  });
  gateway.core.journal.flush();
  // The one check that starts programs, which is slow.
  gateway.core.health.add({ name: 'native modules', run: () => undefined });
  async function isWarnedAfter(milliseconds: number) {
    skipAhead(milliseconds);
    const results = await gateway.core.health.report({ isFull: true });
    return results.some(({ name }) => name === 'last connection');
  }
  expect([await isWarnedAfter(HOUR), await isWarnedAfter(1)]).toEqual([true, false]);
});
