import { beforeAll, describe, expect, test } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startInProcess } from '../../support/in-process.js';
import { lacks } from '../../support/needs.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { offlineChromium, openTab, serveApp } from './support.js';
import { holdTimers, stopClock } from '../../support/clock.js';

/** A step's own timer allows a second more than its limit, for Playwright's error to come first. */
const GRACE_MS = 1000;

describe.skipIf(lacks('chromium'))('with the clock stopped', () => {
  let client: TestClient;
  let app: Awaited<ReturnType<typeof serveApp>>;
  const open = (html = '<p>Here</p>') => openTab(client, app.page(html));

  beforeAll(async () => {
    client = await (await startInProcess({ env: offlineChromium().env })).connect();
    app = await serveApp();
  });

  test('a step looks for its element for 8 seconds', async () => {
    const tab = await open();
    const [moveOn, timer] = [stopClock(), holdTimers(8000 + GRACE_MS)];
    const reply = tab.act({ action: 'click', text: 'Absent' });
    await timer.reached();
    moveOn(8000);
    expect((await reply).facts).toMatchObject({ error: 'not_found', steps_done: '0/1' });
  });

  test('a page gets 20 seconds to load', async () => {
    const tab = await open();
    const silent = await serveOnLoopback(() => undefined);
    const [moveOn, timer] = [stopClock(), holdTimers(20_000 + GRACE_MS)];
    const reply = tab.act({ action: 'navigate', url: silent.url });
    await timer.reached();
    moveOn(44_000);
    await timer.expire();
    expect((await reply).facts).toMatchObject({ error: 'timeout', steps_done: '0/1' });
  });

  test('no step begins after 36 seconds', async () => {
    const tab = await open(`<button onclick="fetch('/late')">Late</button>`);
    const [moveOn, timer] = [stopClock(), holdTimers(500 + GRACE_MS)];
    const reply = tab.act({ action: 'wait', timeout_ms: 500 }, { action: 'click', text: 'Late' });
    await timer.reached();
    moveOn(36_000);
    expect((await reply).text).toMatch(/^error=timeout.*steps_done=1\/2.*\nThe call ran out/);
    expect(app.hits('/late')).toBe(0);
  });
});

describe.skipIf(lacks('chromium'))('with the clock running', () => {
  test('a script gets 10 seconds', async () => {
    const client = await (await startInProcess({ env: offlineChromium().env })).connect();
    const tab = await openTab(client, (await serveApp()).page('<p>Here</p>'));
    const timer = holdTimers(10_000);
    const reply = tab.run('await new Promise(() => {})');
    await timer.expire();
    expect((await reply).body).toContain('The script did not finish in 10000 ms');
  });
});
