import childProcess from 'node:child_process';
import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { homeChecks } from '../../src/health/home-checks.js';
import { probe } from '../../src/health/probe.js';
import { PROGRAM_CHECKS } from '../../src/health/program-checks.js';
import { checkGitHub } from '../../src/health/settings-checks.js';
import { tunnelChecks } from '../../src/health/tunnel-checks.js';
import { HOUR, MINUTE, SECOND } from '../../src/lib/durations.js';
import { startInProcess } from '../support/in-process.js';
import { serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';
import { replaceBuiltIn } from '../support/built-ins.js';
import { holdTimeouts, skipAhead } from '../support/clock.js';
import { standInInstance } from '../support/instance.js';

const site = await createSite();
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
  ['an address', probe, { outcome: 'silent' }],
  [
    'GitHub',
    (GITHUB_URL) => checkGitHub({ ...site.settings, GITHUB_URL, GITHUB_CLIENT_ID: 'app' }),
    { state: 'warning', summary: expect.stringContaining('no usable answer') },
  ],
])('%s has 8 seconds to answer a check', async (_what, check, finding) => {
  const asked = vi.fn();
  const { url } = await serveOnLoopback(asked);
  const timeouts = holdTimeouts(8 * SECOND);
  const result = check(url);
  await vi.waitUntil(() => asked.mock.calls.length > 0, 30_000);
  await timeouts.expire();
  expect(await result).toMatchObject(finding);
});

test('an answer of over 4 KB to a probe comes from another program', async () => {
  async function outcomeOf(bytes: number) {
    const answer = JSON.stringify({ issuer: site.url }).padEnd(bytes);
    const { url } = await serveOnLoopback((_request, response) => response.end(answer));
    return (await probe(url, { issuer: site.url })).outcome;
  }
  expect([await outcomeOf(4096), await outcomeOf(4097)]).toEqual(['ok', 'foreign']);
});

test('a native module has a minute to load', async () => {
  // execFile's timer cannot be held, so the minute is shortened on its way there.
  const { execFile } = childProcess;
  const hurried = (file: string, _args: string[], options: { timeout: number }, done: () => void) =>
    execFile(
      file,
      ['-e', 'setTimeout(() => {}, 5000)'],
      { timeout: options.timeout === MINUTE ? 1 : 0 },
      done,
    );
  replaceBuiltIn(childProcess, 'execFile', hurried as never);
  const finding = PROGRAM_CHECKS.find(({ name }) => name === 'native modules')?.run();
  expect(await finding).toMatchObject({ summary: expect.stringContaining('do not load') });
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
