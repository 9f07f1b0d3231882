import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startDesktop, type TestDesktop, useWindow } from '../../support/desktop.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';

const SEND = [
  { action: 'type', text: 'hi' },
  { action: 'keys', text: 'x Enter' },
];

describe.skipIf(lacks('desktop'))('a repeated call runs no step twice', () => {
  let desktop: TestDesktop;
  let gateway: TestGateway;
  let client: TestClient;

  async function message(title: string) {
    const child = desktop.run('zenity', `--title=${title}`, '--entry', '--ok-label=Send');
    const window = await useWindow(client, title);
    const typed = async () => /value="(\w*)"/.exec((await window.observe()).text)?.[1];
    return { ...window, typed, sent: async () => (await child).stdout };
  }

  beforeAll(async () => {
    desktop = await startDesktop();
    gateway = await startGateway({ env: desktop.env });
    client = await gateway.connect();
  });

  test('when the owner has approved it in another window', async () => {
    const entry = await message('Behind');
    const asked = await entry.act(SEND);
    expect(asked.facts).toMatchObject({ error: 'approval_required', steps_done: '1' });
    expect(asked.body).toContain('Stopped at step 2, key 2. What came before has run');
    await (await message('In front')).control('focus');
    await gateway.cli(['approve', asked.facts.approval_id]);
    expect((await entry.act(SEND)).facts).toMatchObject({ verified: 'yes', resumed_at: '2' });
    expect(await entry.sent()).toBe('hix');
  });

  test('when the gateway has crashed since the question', async () => {
    const entry = await message('Crashed');
    const asked = await entry.act(SEND);
    await gateway.restart();
    await gateway.cli(['approve', asked.facts.approval_id]);
    expect((await entry.act(SEND)).facts).toMatchObject({ verified: 'yes', resumed_at: '2' });
    expect(await entry.sent()).toBe('hix');
  });

  test('when the owner has turned questions off instead of answering', async () => {
    const entry = await message('Trusted');
    await entry.act(SEND);
    gateway.setPolicy({ mode: 'unrestricted' });
    await entry.act(SEND);
    gateway.setPolicy({});
    expect(await entry.sent()).toBe('hix');
  });

  test('and none at all if the risk is no longer the approved one', async () => {
    const buttons = ['--extra-button=Pay 5', '--extra-button=Pay 500'];
    void desktop.run('zenity', '--title=Till', '--question', '--switch', ...buttons);
    const till = await useWindow(client, 'Till');
    const steps = [{ action: 'keys', text: 'Space' }];
    await till.control('focus');
    const asked = await till.act(steps);
    expect(asked.body).toContain('presses "Pay 5"');
    await gateway.cli(['approve', asked.facts.approval_id]);
    await till.act([{ action: 'keys', text: 'Tab' }]);
    expect((await till.act(steps)).facts.error).toBe('window_changed');
    expect((await till.observe()).isError).toBe(false);
  });

  test('and one whose driver is lost after it has acted is journalled as unknown', async () => {
    const entry = await message('Lost');
    const reply = entry.act([{ action: 'type', text: 'a' }], { text: 'never' });
    await vi.waitUntil(entry.typed, 30_000);
    const pid = gateway.pid();
    const driver = Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));
    expect(driver).toBeGreaterThan(0);
    // Stopped first, so that a request is under way when it dies.
    process.kill(driver, 'SIGSTOP');
    await setTimeout(1000);
    process.kill(driver, 'SIGKILL');
    expect((await reply).text).toMatch(/^error=desktop_interrupted[^]*may have taken effect/);
    expect(gateway.journal().find(({ tool }) => tool === 'desktop_act')?.outcome).toBe('unknown');
  });

  test('when the question has lapsed', async () => {
    const entry = await message('Lapsed');
    await entry.act(SEND);
    const { database } = gateway.records();
    database.run('UPDATE approvals SET expires_at = ?', Date.now() - 1);
    database.run('UPDATE bookmarks SET at = at - ?', 3 * 60 * 60 * 1000);
    expect((await entry.act(SEND)).facts.error).toBe('already_begun');
    expect(await entry.typed()).toBe('hix');
  });

  test('when a crash cut it off, though it can be sent again once that has been told', async () => {
    const entry = await message('Cut off');
    const steps = [{ action: 'type', text: 'a' }];
    const lost = entry.act(steps, { text: 'aa' }).catch(() => 'lost');
    await vi.waitUntil(entry.typed, 30_000);
    await gateway.restart();
    expect(await lost).toBe('lost');

    expect((await entry.act(steps, { text: 'aa' })).facts.error).toBe('already_begun');
    expect(await entry.typed()).toBe('a');
    expect((await entry.act(steps, { text: 'aa' })).facts.verified).toBe('yes');
  });
});
