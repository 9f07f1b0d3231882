import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { usualBrowsers } from '../../../src/features/browser/sources/installed-browser.js';
import { temporaryFolder } from '../../support/cleanup.js';
import type { TestClient } from '../../support/client.js';
import { startInProcess } from '../../support/in-process.js';
import { lacks } from '../../support/needs.js';
import { offlineChromium, openTab, serveApp, SIGN_IN } from './support.js';

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe.skipIf(lacks('chromium'))("the profile's browser", () => {
  let browser: ReturnType<typeof offlineChromium>;
  let gateway: Awaited<ReturnType<typeof startInProcess>>;
  let client: TestClient;
  let app: Awaited<ReturnType<typeof serveApp>>;
  let tab: Awaited<ReturnType<typeof openTab>>;

  async function end(signal: NodeJS.Signals) {
    process.kill(browser.pid(), signal);
    await vi.waitUntil(() => !isRunning(browser.pid()), 30_000);
  }

  beforeAll(async () => {
    browser = offlineChromium();
    vi.stubEnv('SOME_TOKEN', 'not-for-children');
    gateway = await startInProcess({ env: { ...browser.env, GATEHOUSE_BROWSER_HEADLESS: 'true' } });
    [client, app] = await Promise.all([gateway.connect(), serveApp()]);
    tab = await openTab(client, `${app.url}/login`);
    await tab.act(...SIGN_IN);
  });
  afterEach(() => vi.useRealTimers());

  test('gets no secret, and keeps its sandbox unless it runs as root', () => {
    expect(browser.environment()).not.toContain('not-for-children');
    expect(browser.launches()[0].includes('--no-sandbox')).toBe(process.getuid?.() === 0);
  });

  test.each(['SIGKILL', 'SIGTERM'] as const)(
    'is relaunched once after %s, still signed in',
    async (signal) => {
      const second = await openTab(client, `${app.url}/expenses`);
      const launches = browser.launches().length;
      await end(signal);
      const [looked, acted] = await Promise.all([
        tab.look(),
        second.act({ action: 'click', text: 'Save' }),
      ]);
      expect(looked.body).toMatch(/This tab was reopened[^]*heading "New expense"/);
      expect(acted.facts).toMatchObject({ error: 'tab_reopened', title: 'Expenses' });
      expect(browser.launches()).toHaveLength(launches + 1);
      await second.release();
    },
  );

  test('closes when idle, and comes back with its tabs', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 16 * 60_000 });
    await vi.waitUntil(() => !isRunning(browser.pid()), 30_000);
    expect((await tab.look()).facts.title).toBe('Expenses');
  });

  test("limits a grant's tabs, and closes them when it is revoked", async () => {
    const other = await gateway.connect();
    await openTab(
      other,
      app.page(`<script>onpagehide = () => navigator.sendBeacon('/closed')</script>`),
    );
    await Promise.all(Array.from({ length: 19 }, () => openTab(other, 'about:blank')));
    expect((await other.call('browser_control', { op: 'open' })).facts.error).toBe('too_many_tabs');
    await gateway.cli(['revoke', '--grant', other.grantId]);
    await expect.poll(() => app.hits('/closed')).toBe(1);
    expect((await tab.look()).isError).toBe(false);
  });
});

test('a missing browser says how to install one', async () => {
  const gateway = await startInProcess({
    env: { GATEHOUSE_BROWSER_PATH: join(temporaryFolder(), 'chrome') },
  });
  const { text } = await (await gateway.connect()).call('browser_control', { op: 'open' });
  expect(text).toMatch(/^error=browser_missing\n.*Install Chrome, Edge or Chromium \(for example/);
  expect(await gateway.core.health.report()).toContainEqual(
    expect.objectContaining({ name: 'browser', state: 'warning' }),
  );
});

test('Windows and macOS are searched where installers put a browser', () => {
  expect(usualBrowsers('win32', { 'PROGRAMFILES(X86)': 'C:\\Program Files (x86)' })).toContain(
    'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
  );
  expect(usualBrowsers('darwin', {})[0]).toBe(
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  );
});
