import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { lacks } from '../../support/needs.js';
import {
  dial,
  offlineChromium,
  openTab,
  serveApp,
  serveSockets,
  tabOf,
  inWorker,
  expectNoWayRound,
} from './support.js';

describe.skipIf(lacks('chromium'))('what a tab may not reach', () => {
  let gateway: TestGateway;
  let client: TestClient;
  let app: Awaited<ReturnType<typeof serveApp>>;
  let tab: Awaited<ReturnType<typeof openTab>>;
  /** Stands in for the public address, and counts what gets through to it. */
  let publicUrl: string;
  let publicHits = 0;
  const visit = (url: string) => tab.act({ action: 'navigate', url });

  beforeAll(async () => {
    ({ url: publicUrl } = await serveOnLoopback((request, response) => {
      if (request.headers['user-agent']?.includes('Chrome')) publicHits++;
      response.end('Consent');
    }));
    gateway = await startGateway({
      env: { ...offlineChromium().env, GATEHOUSE_PUBLIC_URL: publicUrl },
    });
    [client, app] = await Promise.all([gateway.connect(), serveApp()]);
    tab = await openTab(client, 'about:blank');
  });
  beforeEach(() => gateway.setPolicy({}));

  test('local files and browser pages', async () => {
    gateway.write({ 'page.html': 'Local words' });
    const file = `file://${join(gateway.workspace, 'page.html')}`;
    for (const url of [
      file,
      'chrome://version',
      `view-source:${app.url}`,
      'javascript:void 0',
      'data:,x',
    ]) {
      expect((await visit(url)).facts.error).toBe('not_a_web_page');
      expect((await client.call('browser_control', { op: 'open', url })).facts.error).toBe(
        'not_a_web_page',
      );
    }
    expect((await visit(`${app.url}/redirect?to=${file}`)).isError).toBe(true);
    await visit(app.page(`<p>Outer</p><iframe src="${file}"></iframe>`));
    await tab.run(`location = '${file}'`);
    expect((await tab.look({ view: 'text' })).body).toBe('Outer');
  });

  test("Gatehouse's own pages, directly and by redirect", async () => {
    const dashboard = `${gateway.settings.adminUrl}/dashboard`;
    const alias = `http://alias.test:${gateway.settings.PORT}/healthz`;
    for (const url of [
      dashboard,
      `${gateway.url}/oauth/authorize`,
      alias,
      ...['localhost', 'a.localhost', '127.1', '0x7f.0.0.1', '[::1]', '0.0.0.0'].map((host) =>
        dashboard.replace('127.0.0.1', host),
      ),
      `${publicUrl}/approvals/1`,
    ]) {
      expect((await visit(url)).facts.error).toBe('protected_page');
      expect((await visit(`${app.url}/redirect?to=${url}`)).facts.error).toBe('protected_page');
    }
    expect(publicHits).toBe(0);
    await expect.poll(() => gateway.journal()[0].outcome).toBe('refused');
  });

  test("Gatehouse's own pages, in a frame, a new tab, a worker or by script", async () => {
    const inner = app.page(`<iframe src="/redirect?to=${publicUrl}"></iframe>`, 'other.test');
    const outer = app.page(`<iframe src="${publicUrl}"></iframe><iframe src="${inner}"></iframe>
      <a href="${publicUrl}">Here</a><a target=_blank href="${publicUrl}">There</a>`);
    expect((await visit(outer)).body).toContain('A frame was blocked');
    expect((await tab.act({ action: 'click', text: 'There' })).body).toContain(
      'A new tab was blocked',
    );

    const attempt = `fetch('${publicUrl}', { mode: 'no-cors' }).then(() => 'reached', () => 'blocked')`;
    expect((await tab.run(attempt)).body).toBe('"blocked"');
    const worker = `new Worker(URL.createObjectURL(new Blob(["${attempt}.then(postMessage)"])))`;
    const fromWorker = `new Promise((resolve) => (${worker}.onmessage = ({ data }) => resolve(data)))`;
    expect((await tab.run(fromWorker)).body).toBe('"blocked"');

    expect((await tab.act({ action: 'click', text: 'Here' })).facts.error).toBe('protected_page');
    await visit(outer);
    expect((await tab.run(`location = '${publicUrl}'`)).facts.error).toBe('protected_page');
    expect(publicHits).toBe(0);
  });

  test('a denied site, even one that is showing already', async () => {
    const url = app.page('<title>Balance</title>', 'www.bank.test');
    await visit(url);
    gateway.setPolicy({ browser: { allow: ['127.0.0.1'] } });
    for (const reply of [
      await tab.look(),
      await tab.run('1'),
      await tab.act({ action: 'press', key: 'a' }),
      await visit(url),
    ]) {
      expect(reply.facts.error).toBe('site_denied');
      expect(reply.text).not.toContain('Balance');
    }
    expect((await client.call('browser_tabs')).text).not.toContain('Balance');
    expect((await visit(app.page('Fine'))).isError).toBe(false);
  });

  test('a newly denied site, by WebSocket from any frame or worker, or in a new tab', async () => {
    const { port, names } = await serveSockets();
    await visit(app.page('Balance', 'www.bank.test'));
    const deny = ['Bank.test', `localhost:${port}`, 'open.test:443', '[fd00::1]'];
    gateway.setPolicy({ browser: { deny } });
    const reopened = await tab.look();
    expect(reopened.text).toMatch(/restarted for new site rules[^]*not an allowed site/);
    expect(reopened.text).not.toContain('Balance');

    await visit(app.page('Feed'));
    const attempts = [
      dial('www.bank.test', port),
      dial('127.0.0.1', port),
      inWorker('Worker', dial('bank.test', port)),
      inWorker('Worker', dial('127.0.0.1', port)),
      dial('open.test', port),
    ];
    const { body } = await tab.run(`Promise.all([${attempts.join()}])`);
    expect(JSON.parse(body)).toEqual(['blocked', 'blocked', 'blocked', 'blocked', 'reached']);
    expect(names).toEqual(['open.test']);
    await expectNoWayRound(tab, app);

    gateway.setPolicy({});
    await visit(app.page('Feed'));
    expect((await tab.run(dial('bank.test', port))).body).toBe('"reached"');
    expect((await tab.run(inWorker('SharedWorker', dial('bank.test', port)))).body).toBe(
      '"reached"',
    );
  });

  test('a site that is not on the allow list', async () => {
    gateway.setPolicy({ browser: { allow: ['docs.test'] } });
    expect((await visit(app.page('Docs', 'docs.test'))).isError).toBe(false);
    expect((await visit(app.page('Other', 'other.test'))).facts.error).toBe('site_denied');
  });

  test('files that the path guard refuses', async () => {
    gateway.write({ '.env': 'KEY=1' });
    const upload = (path: string) => tab.act({ action: 'upload', css: 'input', path });
    const download = (path: string) =>
      tab.act({ action: 'download', url: `${app.url}/report.csv`, path });
    expect((await upload('.env')).facts.error).toBe('secret_path');
    expect((await upload(gateway.settings.home.adminKey)).facts.error).toBe('protected_path');
    expect((await download('../report.csv')).facts.error).toBe('outside_workspace');
    expect(existsSync(join(gateway.root, 'report.csv'))).toBe(false);
  });

  test("files without the matching scope, and another grant's tab", async () => {
    const other = await gateway.connect(['mcp:browser']);
    const own = await openTab(other, app.page('<input type=file>'));
    const refusalOf = (step: object) => own.act(step).then(({ text }) => text, String);
    expect(await refusalOf({ action: 'upload', css: 'input', path: 'page.html' })).toContain(
      'mcp:read',
    );
    expect(await refusalOf({ action: 'download', url: '/report.csv', path: 'a.csv' })).toContain(
      'mcp:write',
    );

    const foreign = tabOf(other, tab.id);
    for (const reply of [
      await foreign.look(),
      await foreign.run('1'),
      await foreign.act({ action: 'reload' }),
      await foreign.release(),
    ]) {
      expect(reply.facts.error).toBe('unknown_tab');
    }
    expect((await other.call('browser_tabs')).text).not.toContain(tab.id);
  });

  test('but a risky label asks nothing in the profile', async () => {
    await visit(app.page('<button>Delete</button>'));
    expect((await tab.act({ action: 'click', text: 'Delete' })).facts.steps_done).toBe('1/1');
  });
});
