import sharp from 'sharp';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { listWindows, startDesktop, type TestDesktop, useWindow } from '../../support/desktop.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';

describe.skipIf(lacks('desktop'))('guards, on real dialogs', () => {
  let desktop: TestDesktop;
  let gateway: TestGateway;
  let client: TestClient;
  const children: ReturnType<TestDesktop['run']>[] = [];

  function start(program: string, ...args: string[]) {
    const child = desktop.run(program, ...args);
    children.push(child);
    return child;
  }

  async function dialog(title: string, ...args: string[]) {
    const child = start('zenity', `--title=${title}`, ...args);
    return { ...(await useWindow(client, title)), output: async () => (await child).stdout };
  }

  async function deniedWindow() {
    const find = async () => (await listWindows(client)).find(({ denied }) => denied);
    await expect.poll(find).toBeDefined();
    return (await find()) ?? {};
  }

  beforeAll(async () => {
    desktop = await startDesktop('2000x1000');
    gateway = await startGateway({ env: desktop.env });
    client = await gateway.connect();
  });

  afterEach(async () => {
    gateway.setPolicy({});
    for (const child of children.splice(0)) child.kill();
    await vi.waitUntil(async () => (await listWindows(client)).length === 0, { timeout: 30_000 });
  });

  test('a password field is masked, and cannot be written in any way', async () => {
    const form = await dialog('Sign in', '--forms', '--add-entry=Name', '--add-password=Key');
    const [name, key] = [await form.ref('text_field "Name"'), await form.ref('text_field "Key"')];
    const fields = [
      { ref: name, text: 'Ada' },
      { ref: key, text: 'x' },
    ];
    const attempts = [
      [{ action: 'fill', fields }],
      [{ action: 'set_value', ref: key, text: 'x' }],
      [{ action: 'type', ref: key, text: 'x' }],
      [{ action: 'keys', ref: name, text: 'Tab x' }],
      [{ action: 'type', text: 'x' }],
      [{ action: 'paste', text: 'x' }],
    ];
    for (const steps of attempts) expect((await form.act(steps)).facts.error).toBe('secure_field');
    await form.act([{ action: 'button', text: 'OK' }]);
    expect(await form.output()).toBe('|');

    const filled = await dialog('Filled', '--entry', '--hide-text', '--entry-text=hunter2');
    expect((await filled.observe()).text).toMatch(/text_field.* secure/);
    expect((await filled.observe({ ref: await filled.ref('text_field') })).text).not.toMatch(
      /hunter|●/,
    );
  });

  test('a form is filled, and its closing is seen', async () => {
    const form = await dialog('Form', '--forms', '--add-entry=Name', '--add-entry=City');
    const fields = [
      { ref: await form.ref('text_field "Name"'), text: 'Zoë' },
      { ref: await form.ref('text_field "City"'), text: 'Łódź' },
    ];
    const steps = [
      { action: 'fill', fields },
      { action: 'press', ref: await form.ref('button "OK"') },
    ];
    const reply = await form.act(steps, { text: 'City', gone: true });
    expect(reply.facts.verified).toBe('yes');
    expect(await form.output()).toBe('Zoë|Łódź');
  });

  test('a number is checked, set and confirmed', async () => {
    const scale = await dialog('Scale', '--scale');
    const ref = await scale.ref('slider');
    const set = (text: string) => scale.act([{ action: 'set_value', ref, text }]);
    expect((await set('many')).facts.error).toBe('invalid_arguments');
    expect((await set('42')).facts.verified).toBe('yes');
    expect((await scale.act([{ action: 'perform', ref, text: 'fly' }])).facts.error).toBe(
      'unsupported',
    );
    await scale.act([
      { action: 'perform', ref, text: 'focus' },
      { action: 'button', text: 'OK' },
    ]);
    expect(await scale.output()).toBe('42');
  });

  test('a box is ticked once, and a button that may open a dialog is pressed', async () => {
    gateway.write({ 'terms.txt': 'Terms' });
    const file = `--filename=${gateway.workspace}/terms.txt`;
    const terms = await dialog(
      'Terms',
      '--text-info',
      file,
      '--checkbox=Agree',
      '--extra-button=More…',
    );
    const tick = { action: 'set_value', ref: await terms.ref('check_box'), text: 'true' };
    expect((await terms.act([tick, tick])).body).toMatch(/~ check_box "Agree".* checked/);
    await terms.act([{ action: 'button', text: 'More' }]);
    expect(await terms.output()).toBe('More…');
  });

  test('a long list is paged, and a row that offers no action is clicked', async () => {
    const rows = Array.from({ length: 100 }, (_, row) => `row ${row} ${'x'.repeat(180)}`);
    const list = await dialog('List', '--list', '--column=Name', '--height=900', ...rows);
    const { facts, body } = await list.observe();
    const rest = await list.observe({ offset: Number(facts.next_offset) });
    expect(`${body}${rest.body}`.match(/"row \d+/g)).toHaveLength(rows.length);
    expect(body).toContain(`more lines. Continue with offset=${facts.next_offset}.]`);
    expect((await list.observe({ offset: 5000 })).facts.error).toBe('invalid_offset');
    const ref = await list.ref('table_cell "row 2 ');
    await list.act([
      { action: 'press', ref },
      { action: 'button', text: 'OK' },
    ]);
    expect(await list.output()).toBe(rows[2]);
  });

  test('a reference to an element that has changed is refused', async () => {
    const child = start('zenity', '--progress', '--title=Progress', '--text=Copying');
    const progress = await useWindow(client, 'Progress');
    const label = await progress.ref('static_text "Copying"');
    child.stdin.write('# Checking\n');
    const waited = await client.call('wait_for', {
      window: 'progress',
      text: 'checking',
      yield_time_ms: 30_000,
    });
    expect(waited.facts.window_id).toBe(progress.id);
    expect((await progress.act([{ action: 'press', ref: label }])).facts.error).toBe('stale_ref');
    const disabled = await progress.ref('button "OK"');
    expect((await progress.act([{ action: 'press', ref: disabled }])).facts.error).toBe('disabled');
  });

  test('wait_for sees a window come and go, and says when it has not', async () => {
    const wait = async (input: object) =>
      (await client.call('wait_for', { window: 'AWAITED', ...input })).facts;
    const now = { yield_time_ms: 0 };
    expect(await wait(now)).toMatchObject({ error: 'not_met' });
    const child = start('zenity', '--info', '--title=Awaited', '--text=Ready');
    const { window_id: window } = await wait({ text: 'ready' });
    expect(await wait({ window, ...now })).toMatchObject({ met: 'true', title: 'Awaited' });
    expect(await wait({ window, text: 'Failed', ...now })).toMatchObject({ error: 'not_met' });
    expect(await wait({ window, gone: true, ...now })).toMatchObject({ error: 'not_met' });
    child.kill();
    expect(await wait({ window, gone: true })).toMatchObject({ met: 'true' });
  });

  test('a click on a scaled picture lands, and one that changes nothing is not verified', async () => {
    const info = await dialog(
      'Info',
      '--question',
      '--width=400',
      '--height=300',
      '--switch',
      '--extra-button=Go',
    );
    await info.control('move', { bounds: { x: 1500, y: 600 } });
    const { facts } = await info.observe({ view: 'screenshot', labels: true });
    const idle = await info.act([{ action: 'click', x: 200, y: 200 }]);
    expect(idle.facts).toMatchObject({ verified: 'no', steps_done: '1' });

    const [x, y, width, height] = facts.region.split(',').map(Number);
    const whole = await client.call('desktop_observe', { view: 'screenshot' });
    expect(whole.facts.width).toBe('1568');
    const button = { x: ((x + width - 40) * 1568) / 2000, y: ((y + height - 28) * 1568) / 2000 };
    expect((await info.act([{ action: 'click', ...button }])).facts.verified).toBe('yes');
    expect(await info.output()).toBe('Go');
  });

  test('a click is refused on a moved or covered window', async () => {
    const below = await dialog('Below', '--info');
    const click = async (x = 60) => (await below.act([{ action: 'click', x, y: 50 }])).facts.error;
    await below.observe({ view: 'screenshot' });
    expect(await click(5000)).toBe('invalid_arguments');
    await below.control('move', { bounds: { x: 900, y: 450 } });
    expect(await click()).toBe('window_moved');

    await dialog('Above', '--info', '--width=900', '--height=600');
    expect((await below.observe({ view: 'screenshot' })).facts.covered).toBe('yes');
    expect(await click()).toBe('window_covered');
  });

  test('keys go to the named window, not to the one in front', async () => {
    const first = await dialog('First', '--entry');
    const second = await dialog('Second', '--entry');
    await first.act([{ action: 'keys', text: 'a b Enter' }]);
    expect(await first.output()).toBe('ab');
    expect((await second.act([{ action: 'keys', text: 'c alt+Tab' }])).facts.error).toBe(
      'system_shortcut',
    );
    expect((await second.observe()).text).not.toContain('value=');
  });

  test('a window with no tree can still be read by OCR and typed in', async () => {
    const child = start(
      'env',
      'NO_AT_BRIDGE=1',
      'zenity',
      '--entry',
      '--title=Plain',
      '--text=Favourite colour',
    );
    await expect.poll(() => listWindows(client)).toMatchObject([{ tree: 'no' }]);
    const [{ window_id }] = await listWindows(client);
    expect((await client.call('desktop_observe', { window_id })).facts.error).toBe('no_tree');
    const read = async () =>
      (await client.call('desktop_observe', { window_id, view: 'ocr' })).body;
    await expect.poll(read).toContain('Favourite colour');
    await dialog('In front', '--info');
    const steps = [
      { action: 'type', text: 'grün' },
      { action: 'keys', text: 'Enter' },
    ];
    await client.call('desktop_act', { window_id, steps });
    expect((await child).stdout).toBe('grün');
  });

  test.for([
    ['a terminal with no tree', ['NO_AT_BRIDGE=1', 'zenity', '--class=XTerm', '--title=Private']],
    [
      'a page of Gatehouse',
      ['zenity', '--title=Private · Gatehouse (owner only) — Mozilla Firefox'],
    ],
  ] as const)('%s is refused, and blacked out of a whole display', async ([, command]) => {
    const allowed = await dialog('Allowed', '--info');
    await allowed.control('move', { bounds: { x: 10, y: 10 } });
    void start('env', ...command, '--info', '--width=600', '--height=400');
    const { window_id, title } = await deniedWindow();
    expect(title).toBeUndefined();
    const calls = [
      client.call('desktop_observe', { window_id }),
      client.call('desktop_observe', { window_id, view: 'ocr' }),
      client.call('desktop_act', { window_id, steps: [{ action: 'keys', text: 'Enter' }] }),
      client.call('desktop_control', { window_id, op: 'close' }),
      client.call('wait_for', { window: window_id }),
    ];
    for (const reply of await Promise.all(calls)) expect(reply.facts.error).toBe('app_denied');

    const shot = await client.call('desktop_observe', { view: 'screenshot', display: 1 });
    expect(shot.facts.denied_apps).toBe('blacked_out');
    const brightest = async (left: number, top: number, width: number, height: number) => {
      const image = sharp(Buffer.from(shot.images[0].data, 'base64'));
      return (await image.extract({ left, top, width, height }).raw().toBuffer()).reduce((a, b) =>
        Math.max(a, b),
      );
    };
    expect(await brightest(300, 150, 1200, 600)).toBeLessThan(10);
    expect(await brightest(10, 10, 100, 60)).toBeGreaterThan(200);
  });

  test("the owner's lists apply at once", async () => {
    const info = await dialog('Listed', '--info');
    gateway.setPolicy({ desktop: { Deny: 'ZENITY' } });
    expect((await info.observe()).facts.error).toBe('app_denied');
    gateway.setPolicy({ desktop: { allow: ['zen*'] } });
    expect((await info.observe()).isError).toBe(false);
    const launch = await client.call('desktop_control', { op: 'launch', app: 'mousepad' });
    expect(launch.facts.error).toBe('app_denied');
  });

  test('a risky button asks, however it is pressed', async () => {
    const question = await dialog('Order', '--question', '--ok-label=Buy now');
    const ref = await question.ref('button "Buy now"');
    const { facts } = await question.observe({ view: 'screenshot' });
    const ways = [
      { action: 'click', x: Number(facts.width) - 30, y: Number(facts.height) - 24 },
      { action: 'press', ref },
      { action: 'button', text: 'Buy now' },
      { action: 'keys', ref, text: 'Space' },
    ];
    for (const step of ways)
      expect((await question.act([step])).facts.error).toBe('approval_required');
    gateway.setPolicy({ mode: 'unrestricted' });
    expect((await question.act([{ action: 'keys', ref, text: 'Enter' }])).body).toContain('closed');
  });

  test('an expectation that is not met in 10 s is a failure, and a screenshot that old is refused', async () => {
    const entry = await dialog('Expecting', '--entry');
    await entry.observe({ view: 'screenshot' });
    const reply = await entry.act([{ action: 'type', text: 'a' }], { text: 'Saved' });
    expect(reply.facts).toMatchObject({ error: 'expectation_failed', verified: 'no' });
    const click = await entry.act([{ action: 'click', x: 60, y: 50 }]);
    expect(click.facts.error).toBe('stale_screenshot');
  });

  test('another connection may look but not drive', async () => {
    const entry = await dialog('Shared', '--entry');
    const other = await useWindow(await gateway.connect(), 'Shared');
    await entry.control('focus');
    expect((await other.act([{ action: 'type', text: 'b' }])).facts.error).toBe('desktop_busy');
    expect((await other.observe()).isError).toBe(false);
  });
});
