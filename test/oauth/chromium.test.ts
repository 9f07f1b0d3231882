import axe from 'axe-core';
import type { Browser, Page } from 'playwright-core';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { startGateway, type TestGateway } from '../support/gateway.js';
import { startGitHub } from '../support/github.js';
import { serveOnLoopback } from '../support/loopback.js';
import { lacks } from '../support/needs.js';
import { oauthClient, waitingPins } from '../support/oauth.js';

describe.skipIf(lacks('chromium'))('consent in Chromium', () => {
  let browser: Browser;
  let page: Page;
  let github: Awaited<ReturnType<typeof startGitHub>>;
  let gateway: TestGateway;
  let callback: string;
  let thirdOrigin: string;

  beforeAll(async () => {
    [browser, github] = await Promise.all([launchChromium(), startGitHub()]);
    gateway = await startGateway({ env: github.env });
    thirdOrigin = (await serveOnLoopback((_request, response) => response.end('arrived'))).url;
    const app = await serveOnLoopback((request, response) =>
      response.writeHead(302, { location: thirdOrigin + request.url }).end(),
    );
    callback = `${app.url}/callback`;
    page = await browser.newPage({ javaScriptEnabled: false });
  });

  beforeEach(() => {
    Object.assign(github.behaviour, {
      user: { id: 1001, login: 'Owner' },
      cancels: false,
      tokenError: undefined,
      issuer: undefined,
    });
  });

  async function open(on: Page = page, site: TestGateway = gateway, client_name = 'ChatGPT') {
    const oauth = oauthClient(site);
    const { client_id } = (await oauth.register({ client_name, redirect_uris: [callback] })).body;
    const { address, verifier } = oauth.authorization(client_id, { redirect_uri: callback });
    await on.goto(address);
    return (code: string) =>
      oauth.token({ grant_type: 'authorization_code', client_id, code, code_verifier: verifier });
  }

  const press = (name: string) => page.getByRole('button', { name }).click();

  async function enterPin(site: TestGateway) {
    const request = await page.locator('#request-code').innerText();
    const waiting = (await waitingPins(site)).find((pin) => pin.request === request);
    await page.getByLabel('PIN for request').fill(waiting?.pin ?? '');
    await page.keyboard.press('Enter');
    await page.waitForURL(`${thirdOrigin}/**`);
    return new URL(page.url()).searchParams.get('code') ?? '';
  }

  test('goes consent, GitHub, PIN, for each new client, and arrives at a third origin', async () => {
    for (let client = 0; client < 2; client++) {
      const redeem = await open();
      expect(
        await page
          .getByRole('group', { name: 'Your whole account' })
          .getByRole('checkbox', { checked: true })
          .count(),
      ).toBe(0);
      await page.getByLabel('Run commands').check();
      await page.getByLabel('Delete files').uncheck();
      expect(await waitingPins(gateway)).toEqual([]);
      await press('Continue with GitHub');
      const { body } = await redeem(await enterPin(gateway));
      expect(body.scope).toBe('mcp:read mcp:write mcp:patch mcp:git mcp:shell');
    }
  });

  test.each([
    [{ user: { id: 7, login: 'stranger' } }, 'stranger is not allowed'],
    [{ user: { id: 7, login: 'owner' } }, 'owner is not allowed'],
    [{ tokenError: 'bad_verification_code' }, 'bad_verification_code'],
    [{ issuer: 'https://other.example' }, 'another issuer'],
  ])('with %j says why, and causes no PIN', async (behaviour, reason) => {
    Object.assign(github.behaviour, behaviour);
    await open();
    await press('Continue with GitHub');
    expect(await page.getByRole('alert').innerText()).toContain(reason);
    expect(await waitingPins(gateway)).toEqual([]);
  });

  test('lets in the pinned account under a new login', async () => {
    github.behaviour.user = { id: 1001, login: 'renamed' };
    const redeem = await open();
    await press('Continue with GitHub');
    expect((await redeem(await enterPin(gateway))).status).toBe(200);
  });

  test('tells the client when the sign-in is cancelled', async () => {
    github.behaviour.cancels = true;
    await open();
    await press('Continue with GitHub');
    await page.waitForURL(`${thirdOrigin}/**`);
    expect(new URL(page.url()).searchParams.get('error')).toBe('access_denied');
  });

  test('without GitHub is one page, which shows markup as text and fits a phone', async () => {
    const plain = await startGateway();
    const name = '<img src=x onerror=alert(1)>';
    for (const colorScheme of ['light', 'dark'] as const) {
      const phone = await browser.newPage({ viewport: { width: 320, height: 640 }, colorScheme });
      await open(phone, plain, name);
      expect(await phone.getByRole('heading').innerText()).toContain(name);
      expect(await phone.evaluate('document.documentElement.scrollWidth')).toBe(320);
      expect(
        await phone.evaluate(`${axe.source}; axe.run().then((r) => r.violations.map((v) => v.id))`),
      ).toEqual([]);
    }
    const redeem = await open(page, plain);
    expect((await redeem(await enterPin(plain))).status).toBe(200);
  });
});
