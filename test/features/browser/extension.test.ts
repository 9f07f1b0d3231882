import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext, Page } from 'playwright-core';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import type { TestClient } from '../../support/client.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import {
  claimTab,
  dial,
  expectWholeWorkflow,
  launchOwnersBrowser,
  listedId,
  openTab,
  serveApp,
  serveSockets,
  tabOf,
  expectNoWayRound,
  inWorker,
} from './support.js';

describe.skipIf(lacks('chromium'))('the Chrome extension', () => {
  let gateway: TestGateway;
  let client: TestClient;
  let app: Awaited<ReturnType<typeof serveApp>>;
  let chrome: BrowserContext;
  let popup: Page;
  let folder: string;
  let downloads: string;
  let privateUrl: string;

  const sources = async () => (await client.call('browser_tabs')).facts.sources;
  const isOpen = (url: string) => chrome.pages().some((page) => page.url() === url);

  async function ownersTab(url: string) {
    const page = await chrome.newPage();
    await page.goto(url);
    return page;
  }

  /** Presses the popup's button for a tab, with that tab in front. */
  async function press(page: Page, button: string) {
    await page.bringToFront();
    const row = popup.locator('#current li', { hasText: await page.title() });
    await row.getByRole('button', { name: button, exact: true }).dispatchEvent('click');
    await row.getByRole('button', { name: button, exact: true }).waitFor({ state: 'detached' });
  }

  async function sharedTab(html: string) {
    const page = await ownersTab(app.page(html));
    await press(page, 'Share');
    return { page, tab: await claimTab(client, page.url()) };
  }

  function marksOn(page: Page) {
    return popup.evaluate(`(async () => {
      const [{ id, groupId }] = await chrome.tabs.query({ url: ${JSON.stringify(page.url())} });
      const group = groupId < 0 ? '' : (await chrome.tabGroups.get(groupId)).title;
      return [await chrome.action.getBadgeText({ tabId: id }), group];
    })()`);
  }

  beforeAll(async () => {
    gateway = await startGateway({ ownProcess: true });
    [client, app] = await Promise.all([gateway.connect(), serveApp()]);
    ({ folder } = JSON.parse(String((await gateway.cli(['extension', '--json'])).stdout)));
    const args = [`--load-extension=${folder}`, `--disable-extensions-except=${folder}`];
    ({ context: chrome, downloads } = await launchOwnersBrowser(args));
    const worker = chrome.serviceWorkers()[0] ?? (await chrome.waitForEvent('serviceworker'));
    popup = await ownersTab(worker.url().replace('worker.js', 'popup.html'));
    privateUrl = app.page('<title>Bank</title>Balance');
    await ownersTab(privateUrl);
    await vi.waitUntil(async () => (await sources()) === 'profile,chrome', 30_000);
  });

  test('runs the same errand on a shared tab, and leaves it open afterwards', async () => {
    const page = await ownersTab(`${app.url}/login`);
    await press(page, 'Share');
    const tab = await claimTab(client, page.url());
    await expectWholeWorkflow(tab, app, gateway);
    expect((await tab.look({ view: 'screenshot' })).images).toHaveLength(1);
    expect(
      readdirSync(downloads).filter((name) => statSync(join(downloads, name)).isFile()),
    ).toEqual([]);
    await expect.poll(() => marksOn(page)).toEqual(['LIVE', 'Gatehouse']);

    expect((await tab.release()).facts.state).toBe('released');
    expect(await page.title()).toBe('Saved');
    expect(await marksOn(page)).toEqual(['ON', '']);
    await page.close();
  });

  test('keeps an unshared tab out of reach', async () => {
    expect((await client.call('browser_tabs')).text).not.toMatch(/Bank|page-0/);
    const claim = await client.call('browser_control', { op: 'claim', tab_id: 'tab_000000000000' });
    expect(claim.facts.error).toBe('stale_listing');
    const opened = await client.call('browser_control', {
      op: 'open',
      source: 'chrome',
      url: privateUrl,
    });
    expect(opened.text).toContain('needs the owner to allow claiming');
    // The extension refuses by itself, whatever the gateway asks of it.
    const refusals = await popup.evaluate(`(async () => {
      const { commands } = await import('./control.js');
      const [{ id }] = await chrome.tabs.query({ title: 'Bank' });
      const asked = ['attach', 'send', 'detach'].map((name) => commands[name]({ key: String(id), method: 'Page.reload', close: true }));
      return (await Promise.allSettled(asked)).map(({ status }) => status);
    })()`);
    expect(refusals).toEqual(['rejected', 'rejected', 'rejected']);
  });

  test('checks a claim against the listing, and gives a tab to one grant', async () => {
    const page = await ownersTab(app.page('<title>Inbox</title>'));
    await press(page, 'Share');
    const other = await gateway.connect();
    const [id, othersId] = [await listedId(client, page.url()), await listedId(other, page.url())];
    await page.evaluate('document.title = "Drafts"');
    await expect.poll(async () => (await other.call('browser_tabs')).body).toContain('Drafts');
    expect((await client.call('browser_control', { op: 'claim', tab_id: id })).text).toContain(
      'has changed',
    );

    await claimTab(client, page.url());
    expect((await other.call('browser_control', { op: 'claim', tab_id: othersId })).isError).toBe(
      true,
    );
    expect(await listedId(other, page.url())).toBeUndefined();
    await page.close();
  });

  test('asks before a risky press, and repeats no step once approved', async () => {
    const { page, tab } =
      await sharedTab(`<title>Mail</title><button onclick="fetch('/attach')">Attach</button>
      <form onsubmit="fetch('/send'); return false"><input aria-label=To><button aria-label=Send>➤</button></form>
      <button onclick="confirm('Delete it?')">Tidy</button>`);
    const steps = [
      { action: 'click', text: 'Attach' },
      { action: 'click', text: '➤' },
    ];
    const asked = await tab.act(...steps);
    expect(asked.facts).toMatchObject({
      error: 'approval_required',
      steps_done: '1/2',
    });
    expect(asked.body).toContain('It presses "Send"');
    await expect.poll(() => [app.hits('/attach'), app.hits('/send')]).toEqual([1, 0]);

    await gateway.cli(['approve', asked.facts.approval_id]);
    expect((await tab.act(...steps)).facts).toMatchObject({ steps_done: '2/2', resumed_at: '2' });
    await expect.poll(() => [app.hits('/attach'), app.hits('/send')]).toEqual([1, 1]);

    for (const reply of [
      await tab.act({ action: 'type', label: 'To', text: 'typed-words\n' }),
      await tab.act({ action: 'click', label: 'To' }, { action: 'press', key: 'Enter' }),
      await tab.act({ action: 'press', key: 'ctrl+enter' }),
      await tab.run('document.forms[0].requestSubmit()'),
      await tab.act({ action: 'click', text: 'Tidy' }, { action: 'dialog' }),
    ]) {
      expect(reply.facts.error).toBe('approval_required');
    }
    expect((await tab.act({ action: 'dialog', accept: false })).isError).toBe(false);
    expect(app.hits('/send')).toBe(1);
    expect(JSON.stringify(gateway.journal())).not.toContain('typed-words');
    await page.close();
  });

  test('does not spend an approval on a control that has changed since', async () => {
    const { page, tab } = await sharedTab(
      `<title>Shop</title><button id=pay onclick="fetch('/pay')">Pay 5</button>`,
    );
    const step = { action: 'click', css: '#pay' };
    await gateway.cli(['approve', (await tab.act(step)).facts.approval_id]);
    await page.evaluate('pay.textContent = "Pay 500"');
    expect((await tab.act(step)).facts.error).toBe('page_changed');
    expect(app.hits('/pay')).toBe(0);
    await page.close();
  });

  test('screens a shared tab, its frames and the tabs it opens', async () => {
    gateway.setPolicy({ mode: 'unrestricted', browser: { deny: 'denied.test' } });
    const denied = `http://denied.test:${app.port}/secret`;
    const help = app.page('<h1>Help</h1>');
    const frame = app.page(
      `<button onclick="fetch('${denied}').catch(() => this.append('d'))">Fetche</button>`,
      'other.test',
    );
    const { page, tab } = await sharedTab(`<title>Portal</title><iframe src="${frame}"></iframe>
      <a target=_blank href="${help}">Help</a> <a target=_blank href="${gateway.url}/healthz">Own</a>`);
    const fetched = await tab.act(
      { action: 'click', text: 'Fetche' },
      { action: 'wait', text: 'Fetched' },
    );
    expect(fetched.text).not.toMatch(/^error=/);
    const { port } = await serveSockets();
    expect((await tab.run(dial('denied.test', port))).body).toBe('"blocked"');

    const { body } = await tab.act({ action: 'click', text: 'Help' });
    const opened = tabOf(client, /New tab: tab_id=(\w+)/.exec(body)?.[1] ?? body);
    expect((await opened.look()).body).toContain('heading "Help"');
    await opened.release();
    await expect.poll(() => isOpen(help)).toBe(false);
    expect((await tab.act({ action: 'click', text: 'Own' })).body).toContain(
      'A new tab was blocked',
    );

    const returned = await tab.act(
      { action: 'navigate', url: help },
      { action: 'back' },
      { action: 'wait', text: 'Own' },
    );
    expect(returned.facts.steps_done).toBe('3/3');
    expect((await tab.look()).body).toMatch(/button "Fetche[^]*link "Own"/);
    const redirected = await tab.act({
      action: 'navigate',
      url: `${app.url}/redirect?to=${denied}`,
    });
    expect(redirected.facts.error).toBe('site_denied');
    expect(app.hits('/secret')).toBe(0);
    await tab.release();
    await page.goto(help);
    expect(await page.evaluate(dial('denied.test', port))).toBe('reached');
    gateway.setPolicy({});
    await page.close();
  });

  test('keeps frames, workers and new tabs from a denied site, but not the owner', async () => {
    const allow = ['localhost', 'other.test', 'bank.test'];
    gateway.setPolicy({
      mode: 'unrestricted',
      browser: { allow, deny: ['bank.test', 'localhost:5432'] },
    });
    const { page, tab } = await sharedTab('<script>const KeptEarlier = SharedWorker</script>');
    expect((await tab.run('typeof SharedWorker')).body).toBe('"undefined"');
    const fetchFrom = (host: string) =>
      `fetch('http://${host}:${app.port}/from-shared', { mode: 'no-cors' }).then(() => 'reached', () => 'blocked')`;
    const both = `Promise.all([${fetchFrom('bank.test')}, ${fetchFrom('open.test')}])`;
    const { body } = await tab.run(inWorker('SharedWorker', both, 'KeptEarlier'));
    expect(JSON.parse(body)).toEqual(['blocked', 'reached']);
    await expectNoWayRound(tab, app);
    const own = await ownersTab(app.page('<title>Mine</title>', 'bank.test'));
    expect(await own.title()).toBe('Mine');
    gateway.setPolicy({});
    await Promise.all([page.close(), own.close()]);
  });

  test("never goes back to one of Gatehouse's own pages", async () => {
    const page = await ownersTab(`${gateway.url}/healthz`);
    await page.goto(app.page('<title>After</title>'));
    await press(page, 'Share');
    const tab = await claimTab(client, page.url());
    expect((await tab.act({ action: 'back' })).facts.error).toBe('protected_page');
    await page.close();
  });

  test('lets the owner allow claiming, and take a tab back for good', async () => {
    await popup.getByLabel('Allow claiming any tab').dispatchEvent('click');
    await expect.poll(() => listedId(client, privateUrl)).toBeDefined();
    const tab = await claimTab(client, privateUrl);
    await press(chrome.pages().find((page) => page.url() === privateUrl) as Page, 'Take back');
    await expect.poll(async () => (await tab.look()).facts.error).toBe('unknown_tab');
    expect(await listedId(client, privateUrl)).toBeUndefined();

    const url = app.page('<h1>Opened</h1>');
    const opened = await openTab(client, url, 'chrome');
    expect(opened.reply.body).toContain('heading "Opened"');
    await opened.release();
    await expect.poll(() => isOpen(url)).toBe(false);
    await popup.getByLabel('Allow claiming any tab').dispatchEvent('click');
  });

  test("releases a revoked grant's tab, and leaves it open", async () => {
    const page = await ownersTab(app.page('<title>Notes</title>'));
    await press(page, 'Share');
    const other = await gateway.connect();
    await claimTab(other, page.url());
    await gateway.cli(['revoke', '--grant', other.grantId]);
    await expect.poll(() => marksOn(page)).toEqual(['ON', '']);
    await page.close();
  });

  test('has a key that opens nothing else, and that no other caller can do without', async () => {
    const path = join(folder, 'pairing.json');
    const { url, key } = JSON.parse(readFileSync(path, 'utf8'));
    expect(statSync(path).mode & 0o077).toBe(0);
    const headers = { authorization: `Bearer ${key}` };
    expect((await fetch(`${gateway.settings.adminUrl}/api/status`, { headers })).status).toBe(401);
    expect((await fetch(`${gateway.url}/mcp`, { method: 'POST', headers })).status).toBe(401);

    const [refusal] = await once(new WebSocket(url, { origin: app.url }), 'error');
    expect(refusal.message).toContain('403');
    const stranger = new WebSocket(url, { origin: 'chrome-extension://other' });
    stranger.on('message', () => stranger.send('{"nonce":"a","proof":"b"}'));
    expect(String((await once(stranger, 'close'))[1])).toContain('Not paired');
  });

  test('with the gateway gone, closes its tabs, obeys no other program, and reconnects', async () => {
    const ours = app.page('Opened by a step');
    const { page, tab } = await sharedTab(
      `<title>Kept</title><a target=_blank href="${ours}">Open</a>`,
    );
    expect((await tab.act({ action: 'click', text: 'Open' })).body).toContain('New tab');
    await expect.poll(() => isOpen(ours)).toBe(true);
    await gateway.kill();
    await expect.poll(() => isOpen(ours)).toBe(false);
    const other = new WebSocketServer({ host: '127.0.0.1', port: gateway.settings.ADMIN_PORT });
    const [socket] = await once(other, 'connection');
    const heard: unknown[] = [];
    socket.on('message', (data: Buffer) => heard.push(data));
    socket.send(JSON.stringify({ id: 1, method: 'list', params: {} }));
    await once(socket, 'close');
    await new Promise((resolve) => other.close(resolve));
    expect(heard).toEqual([]);

    await gateway.start();
    await expect.poll(sources).toBe('profile,chrome');
    expect((await claimTab(client, page.url())).reply.facts.title).toBe('Kept');
  });

  test('tells which steps ran when a restart has come between the question and the repeat', async () => {
    const { page, tab } = await sharedTab(
      `<title>Cart</title><button onclick="fetch('/add')">Add</button><button>Buy</button>`,
    );
    const steps = [
      { action: 'click', text: 'Add' },
      { action: 'click', text: 'Buy' },
    ];
    const asked = await tab.act(...steps);
    await gateway.restart();
    await gateway.cli(['approve', asked.facts.approval_id]);
    expect((await tab.act(...steps)).text).toMatch(
      /^error=unknown_tab\n.*\nStopped at step 2. What came before has run: do not send it again.$/,
    );
    expect(app.hits('/add')).toBe(1);
    await expect.poll(sources).toBe('profile,chrome');
    await page.close();
  });

  test('a replaced key shuts out the copy that is connected, until it is paired again', async () => {
    writeFileSync(join(gateway.home, 'keys', 'extension.key'), 'replaced');
    await expect.poll(() => popup.getByRole('status').textContent()).toContain('Not paired');
    expect(await sources()).toBe('profile');
    await gateway.cli(['extension', '--new-key']);
    expect(readFileSync(join(folder, 'pairing.json'), 'utf8')).not.toContain('replaced');
    await expect.poll(sources).toBe('profile,chrome');
  });
});
