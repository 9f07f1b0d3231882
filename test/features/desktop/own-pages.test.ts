import { chromium } from 'playwright-core';
import sharp from 'sharp';
import { beforeAll, describe, expect, test, vi, onTestFinished } from 'vitest';
import { dashboardLink } from '../../../src/owner/client.js';
import type { TestClient } from '../../support/client.js';
import { listWindows, startDesktop, type TestDesktop } from '../../support/desktop.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import { offlineChromium, serveApp } from '../browser/support.js';
import { temporaryFolder } from '../../support/cleanup.js';

describe.skipIf(lacks('desktop') || lacks('chromium'))(
  "Gatehouse's pages in a real Chromium window",
  () => {
    let desktop: TestDesktop;
    let gateway: TestGateway;
    let client: TestClient;
    let project: string;

    beforeAll(async () => {
      desktop = await startDesktop('900x700');
      gateway = await startGateway({ env: desktop.env });
      client = await gateway.connect();
      project = (await serveApp()).page('<title>Issues · Gatehouse</title><h1>Open issues</h1>');
    });

    async function launch({ hasTree = false, args = [] as string[] }) {
      const browser = await chromium.launchPersistentContext(temporaryFolder(), {
        viewport: null,
        executablePath: offlineChromium().path,
        headless: false,
        env: {
          ...desktop.env,
          HOME: desktop.folder,
          ...(hasTree && { ACCESSIBILITY_ENABLED: '1' }),
        },
        args: [...args, ...(hasTree ? ['--force-renderer-accessibility'] : [])],
      });
      onTestFinished(() => browser.close());
      return browser.pages()[0];
    }

    const windowThat = (isWanted: (facts: Record<string, string>) => unknown) =>
      vi.waitFor(
        async () => {
          const windows = await listWindows(client);
          return windows.find(isWanted) ?? expect.fail(JSON.stringify(windows));
        },
        { interval: 200, timeout: 20_000 },
      );

    async function expectRefused(reason: string) {
      const { window_id, title } = await windowThat(({ denied }) => denied?.includes(reason));
      expect(title).toBeUndefined();
      const shot = await client.call('desktop_observe', { view: 'screenshot' });
      expect(shot.facts.denied_apps).toBe('blacked_out');
      const middle = { left: 200, top: 200, width: 400, height: 300 };
      const pixels = await sharp(Buffer.from(shot.images[0].data, 'base64'))
        .extract(middle)
        .removeAlpha()
        .raw()
        .toBuffer();
      expect(pixels.every((value) => value < 10)).toBe(true);
      for (const [tool, input] of [
        ['desktop_observe', {}],
        ['desktop_observe', { view: 'screenshot' }],
        ['desktop_act', { steps: [{ action: 'keys', text: 'Tab Enter' }] }],
        ['desktop_act', { steps: [{ action: 'click', x: 400, y: 300 }] }],
      ] as const) {
        expect((await client.call(tool, { window_id, ...input })).facts.error).toBe('app_denied');
      }
    }

    test('are refused by their title, while a project called Gatehouse is not', async () => {
      const page = await launch({});
      await page.goto(project);
      const { window_id } = await windowThat(({ title }) =>
        title?.startsWith('Issues · Gatehouse'),
      );
      const steps = [{ action: 'keys', text: 'Tab' }];
      expect((await client.call('desktop_act', { window_id, steps })).facts.error).toBeUndefined();

      await page.goto(await dashboardLink(gateway.settings));
      await page.getByRole('heading', { name: 'Overview' }).waitFor();
      await expectRefused('own pages');
      await page.goto(project);
      await windowThat(({ denied }) => !denied);
      await page.goto(`http://localhost:${gateway.settings.PORT}/healthz`);
      await windowThat(({ denied }) => denied?.includes('own pages'));
    });

    test('are refused by the tree in a window that has been given a name', async () => {
      const page = await launch({ hasTree: true, args: ['--window-name=Work'] });
      await page.goto(project);
      const { window_id } = await windowThat(({ title }) => title?.startsWith('Work'));
      expect((await client.call('desktop_observe', { window_id })).text).toContain('Open issues');
      await page.goto(await dashboardLink(gateway.settings));
      await expectRefused('own pages');
    });

    test('cannot hide in a named window that has no tree', async () => {
      const page = await launch({ args: ['--window-name=Work'] });
      await page.goto(await dashboardLink(gateway.settings));
      await expectRefused('does not tell which page');
    });
  },
);
