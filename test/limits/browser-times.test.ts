import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { TestClient } from '../support/client.js';
import { startInProcess } from '../support/in-process.js';
import { lacks } from '../support/needs.js';
import { serveOnLoopback } from '../support/loopback.js';
import { offlineChromium, openTab, serveApp } from '../tools/browser/support.js';
import { stopClock } from './clock.js';

/** A step's own timer allows a second more than its limit, for Playwright's error to come first. */
const GRACE_MS = 1000;

/** Gives a way to wait until a timer of this length is set, and to get its callback. */
function watchTimers() {
  const spy = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => spy.mockRestore());
  return async (wanted: number, count = 1) => {
    const matching = () => spy.mock.calls.filter(([, delay]) => delay === wanted);
    await vi.waitUntil(() => matching().length >= count, 30_000);
    return matching()[count - 1][0];
  };
}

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
    const [moveOn, timerOf] = [stopClock(), watchTimers()];
    const reply = tab.act({ action: 'click', text: 'Absent' });
    await timerOf(8000 + GRACE_MS);
    moveOn(8000);
    expect((await reply).facts).toMatchObject({ error: 'not_found', steps_done: '0/1' });
  });

  test('a page gets 20 seconds to load', async () => {
    const tab = await open();
    const silent = await serveOnLoopback(() => undefined);
    const [moveOn, timerOf] = [stopClock(), watchTimers()];
    const reply = tab.act({ action: 'navigate', url: silent.url });
    const expire = await timerOf(20_000 + GRACE_MS, 2);
    moveOn(44_000);
    expire();
    expect((await reply).facts).toMatchObject({ error: 'timeout', steps_done: '0/1' });
  });

  test('no step begins after 36 seconds', async () => {
    const tab = await open(`<button onclick="fetch('/late')">Late</button>`);
    const [moveOn, timerOf] = [stopClock(), watchTimers()];
    const reply = tab.act({ action: 'wait', timeout_ms: 500 }, { action: 'click', text: 'Late' });
    await timerOf(500 + GRACE_MS);
    moveOn(36_000);
    expect((await reply).text).toMatch(/^error=timeout.*steps_done=1\/2.*\nThe call ran out/);
    expect(app.hits('/late')).toBe(0);
  });
});

describe.skipIf(lacks('chromium'))('with the clock running', () => {
  test('a script gets 10 seconds', async () => {
    const client = await (await startInProcess({ env: offlineChromium().env })).connect();
    const tab = await openTab(client, (await serveApp()).page('<p>Here</p>'));
    const timerOf = watchTimers();
    const reply = tab.run('await new Promise(() => {})');
    (await timerOf(10_000))();
    expect((await reply).body).toContain('The script did not finish in 10000 ms');
  });
});
