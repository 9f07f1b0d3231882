import { existsSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { freePort, serveOnLoopback } from '../../support/loopback.js';
import { lacks } from '../../support/needs.js';
import {
  expectWholeWorkflow,
  offlineChromium,
  openTab,
  refOf,
  serveApp,
  tabOf,
} from './support.js';

describe.skipIf(lacks('chromium'))('acting in the profile', () => {
  let gateway: TestGateway;
  let client: TestClient;
  let app: Awaited<ReturnType<typeof serveApp>>;
  let tab: Awaited<ReturnType<typeof openTab>>;
  const show = (html: string) => tab.act({ action: 'navigate', url: app.page(html) });

  beforeAll(async () => {
    gateway = await startGateway({ env: offlineChromium().env });
    [client, app] = await Promise.all([gateway.connect(), serveApp()]);
    tab = await openTab(client, `${app.url}/expenses`);
  });

  test('signs in, fills a form, uploads, downloads and reads a console error in four calls', async () => {
    const saved = await expectWholeWorkflow(tab, app, gateway);
    await expect
      .poll(() => gateway.journal().filter(({ kind }) => kind === 'call'))
      .toHaveLength(4);
    expect(saved.body).toContain('Console error: Chart failed to load');

    await client.call('undo', { change_id: saved.facts.change_id });
    expect(existsSync(join(gateway.workspace, 'out/report.csv'))).toBe(false);
  });

  test('reports what changed, or that nothing did', async () => {
    await show(
      `<h1>Counter</h1><button onclick="n.textContent++">Add</button><button>Dead</button><p id=n>0</p>`,
    );
    const added = await tab.act({ action: 'click', text: 'Add' });
    expect(added.body).toMatch(
      /^Changes:\n- paragraph \[ref=\w+\]: 0\n\+ paragraph \[ref=\w+\]: 1$/,
    );
    const dead = await tab.act({ action: 'click', text: 'Dead' });
    expect(dead.facts.changed).toBe('false');
    expect(dead.body).toBe('Nothing changed in the outline of the page.');
  });

  test('stops at the first failure and says which steps ran', async () => {
    await show(`<button onclick="fetch('/first')">First</button><button disabled>Off</button>`);
    const first = { action: 'click', text: 'First' };
    const reply = await tab.act(
      first,
      { action: 'click', text: 'Missing', timeout_ms: 500 },
      first,
    );
    expect(reply.facts).toMatchObject({ error: 'not_found', steps_done: '1/3' });
    expect(reply.body).toContain('\nStopped at step 2. What came before has run');
    await expect.poll(() => app.hits('/first')).toBe(1);
    const off = await tab.act({ action: 'click', text: 'Off', timeout_ms: 3000 });
    expect(off.body).toContain('element is not enabled');
  });

  test('refuses an incomplete step, or too many, before any step runs', async () => {
    const reply = await tab.act(
      { action: 'navigate', url: `${app.url}/never` },
      { action: 'fill', text: 'x' },
    );
    expect(reply.text).toMatch(/^error=invalid_arguments\nsteps.1: fill needs an element/);
    const tooMany = Array.from({ length: 31 }, () => ({
      action: 'navigate',
      url: `${app.url}/never`,
    }));
    expect((await tab.act(...tooMany)).facts.error).toBe('invalid_arguments');
    expect(app.hits('/never')).toBe(0);
  });

  test('lists the candidates of an ambiguous match, with references that work', async () => {
    const frame = app.page(`<button onclick="fetch('/framed')">Edit</button>`, 'other.test');
    await show(`<button>Edit</button><button>Edit all</button><iframe src="${frame}"></iframe>`);
    await tab.act({ action: 'wait', css: '[onclick]' });
    const reply = await tab.act({ action: 'click', role: 'button', name: 'Edit' });
    expect(reply.text).toMatch(/^error=ambiguous.*\n2 elements match/);
    await tab.act({ action: 'click', ref: refOf(reply.body.split('\n')[2], 'Edit') });
    await expect.poll(() => app.hits('/framed')).toBe(1);
  });

  test('refuses a reference whose element has gone, been reused or been left behind', async () => {
    const html = `<button id=a>Remove Ann</button><button id=b>Other</button><button id=c>Third</button>`;
    const { body } = await show(html);
    await tab.run(`a.textContent = 'Remove Bob'; b.remove()`);
    const click = async (label: string) =>
      (await tab.act({ action: 'click', ref: refOf(body, label) })).facts;
    expect(await click('Remove Ann')).toMatchObject({ error: 'stale_ref', steps_done: '0/1' });
    expect((await click('Other')).error).toBe('stale_ref');
    expect((await click('Third')).error).toBeUndefined();
    await show(html);
    expect((await click('Third')).error).toBe('stale_ref');
  });

  test('hovers, presses, scrolls, drags, waits, reloads and goes back', async () => {
    await show(`<title>Board</title><p id=log></p><script>const note = (word) => log.append(word + ' ')</script>
      <b onmouseenter="note('hovered')">Tip</b> <i ondblclick="note('doubled')">Twice</i>
      <input placeholder=Search onkeydown="event.key === 'Enter' && setTimeout(() => note(this.value), 300)">
      <div draggable=true>Card</div><div ondragover="return false" ondrop="note('dropped')">Column</div>
      <div style="height: 3000px"></div><script>onscrollend = () => note('scrolled')</script>`);
    const reply = await tab.act(
      { action: 'hover', text: 'Tip' },
      { action: 'click', text: 'Twice', double: true },
      { action: 'click', label: 'Search' },
      { action: 'type', text: 'yz:/@ü中' },
      { action: 'press', key: 'Enter' },
      { action: 'wait', text: 'yz:/@ü中' },
      { action: 'drag', text: 'Card', to: { text: 'Column' } },
      { action: 'scroll', dy: 500 },
      { action: 'wait', text: 'scrolled' },
    );
    expect(reply.body).toContain('hovered doubled yz:/@ü中 dropped scrolled');
    await tab.act({ action: 'reload' }, { action: 'wait', text: 'dropped', gone: true });
    await show('<title>Next</title>');
    expect((await tab.act({ action: 'back' }, { action: 'wait', text: 'Card' })).facts.title).toBe(
      'Board',
    );
  });

  test('takes a key in any spelling, and leaves no modifier down after an unknown one', async () => {
    await show('<input aria-label=Name value=old>');
    await tab.act({ action: 'press', label: 'Name', key: 'ctrl+a' });
    expect((await tab.act({ action: 'press', key: 'Control+Nonsense' })).isError).toBe(true);
    expect((await tab.act({ action: 'type', text: 'new' })).body).toMatch(
      /textbox "Name" \S+: new$/,
    );
  });

  test('shows a PDF, and downloads it by its address', async () => {
    const pdf = '%PDF-1.4\ntrailer<</Root<</Pages<</Kids[<</MediaBox[0 0 9 9]>>]>>>>>>';
    const { url } = await serveOnLoopback((_request, response) =>
      response.setHeader('content-type', 'application/pdf').end(pdf),
    );
    await tab.act({ action: 'navigate', url }, { action: 'wait', timeout_ms: 1500 });
    expect((await tab.look({ view: 'screenshot' })).images).toHaveLength(1);
    await tab.act({ action: 'download', url, path: 'paper.pdf' });
    expect(readFileSync(join(gateway.workspace, 'paper.pdf'), 'utf8')).toBe(pdf);
  });

  test('answers a dialog in the same call or a later one', async () => {
    await show(
      `<button onclick="said.textContent = 'Hello ' + prompt('Name?')">Greet</button><p id=said></p>`,
    );
    const greet = { action: 'click', text: 'Greet' };
    expect((await tab.act(greet, { action: 'dialog', text: 'Ada' })).body).toContain('Hello Ada');
    expect((await tab.act(greet)).body).toContain('It says: "Name?"');
    for (const reply of [await tab.look(), await tab.run('1'), await tab.act(greet)]) {
      expect(reply.facts.error).toBe('dialog_open');
    }
    expect((await tab.act({ action: 'dialog', accept: false })).body).toContain('Hello null');
  });

  test('hands over a tab that the page opens', async () => {
    await show(`<a target=_blank href="${app.page('<h1>Help</h1>')}">Open help</a>`);
    const { body } = await tab.act({ action: 'click', text: 'Open help' });
    const popup = tabOf(client, /New tab: tab_id=(\w+)/.exec(body)?.[1] ?? body);
    expect((await popup.look()).body).toContain('heading "Help"');
    expect((await popup.release()).facts.state).toBe('closed');
    expect((await popup.look()).facts.error).toBe('unknown_tab');
  });

  test('uploads through a file chooser, up to the limit', async () => {
    gateway.write({ 'a.txt': 'a', 'b.txt': 'bb', 'large.bin': '' });
    truncateSync(join(gateway.workspace, 'large.bin'), 40 * 1024 * 1024 + 1);
    await show(`<button onclick="f.click()">Attach</button><p id=sizes></p>
      <input id=f type=file multiple hidden onchange="sizes.append([...this.files].map((file) => file.size))">`);
    const upload = (path: unknown) => tab.act({ action: 'upload', text: 'Attach', path });
    expect((await upload(['a.txt', 'b.txt'])).body).toContain(': 1,2');
    expect((await upload('large.bin')).facts.error).toBe('too_large');
    expect((await upload('.')).facts.error).toBe('not_a_file');
    expect((await upload('missing.txt')).facts.error).toBe('not_found');
  });

  test('keeps only the downloads that a step asks for, and replaces a file only when told to', async () => {
    gateway.write({ 'kept.csv': 'mine' });
    const kept = () => readFileSync(join(gateway.workspace, 'kept.csv'), 'utf8');
    await show('<a href=/report.csv>Export</a>');
    expect(
      (await tab.act({ action: 'click', text: 'Export' }, { action: 'wait', timeout_ms: 1500 }))
        .body,
    ).toContain('was not kept');
    const step = { action: 'download', url: '/report.csv', path: 'kept.csv' };
    expect((await tab.act(step)).facts.error).toBe('already_exists');
    expect(kept()).toBe('mine');
    await tab.act({ ...step, overwrite: true });
    expect(kept()).toContain('Train');
    const missing = await tab.act({
      action: 'download',
      url: '/absent',
      path: 'absent.csv',
      timeout_ms: 1000,
    });
    expect(missing.isError).toBe(true);
    expect(existsSync(join(gateway.workspace, 'absent.csv'))).toBe(false);
  });

  test('evaluates a script as the console would, whatever the page forbids', async () => {
    await show(
      `<meta http-equiv=Content-Security-Policy content="script-src 'none'"><title>Scripts</title><b>x</b>`,
    );
    for (const [script, value] of [
      ['document.title', '"Scripts"'],
      ['const n = await Promise.resolve(2); n * 2', '4'],
      ['const n = 3; return { n }', '{"n":3}'],
      ['async () => [document.querySelector("b"), 1n]', '["<b>x</b>","1"]'],
      ['Promise.resolve(null)', 'null'],
      ['{ a: 1 }', '{"a":1}'],
      ['void 0', 'undefined'],
    ]) {
      expect((await tab.run(script)).body).toBe(value);
    }
  });

  test('stops a script at its time limit, and the tab lives on', async () => {
    for (const script of ['for (;;);', 'new Promise(() => {})']) {
      expect((await tab.run(script, { timeout_ms: 300 })).facts.error).toBe('timeout');
      expect((await tab.run('1 + 1')).body).toBe('2');
    }
    expect((await tab.run('missing()')).text).toMatch(
      /^error=script_error[^]*missing is not defined/,
    );
    expect((await tab.run('"x".repeat(1e6)')).body).toContain('The value was cut');
  });

  test('says so when a server is down or answers with an error', async () => {
    const down = await client.call('browser_control', {
      op: 'open',
      url: `127.0.0.1:${await freePort()}`,
    });
    expect(down.text).toMatch(/^error=navigation_failed\n.*ERR_CONNECTION_REFUSED/);
    expect((await client.call('browser_tabs')).facts.controlled).toBe('1');
    expect((await tab.act({ action: 'navigate', url: `${app.url}/absent` })).body).toContain(
      'status 404',
    );
  });
});
