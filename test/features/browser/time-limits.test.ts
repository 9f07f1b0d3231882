import { beforeAll, describe, expect, test } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startInProcess } from '../../support/in-process.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { lacks } from '../../support/needs.js';
import { offlineChromium, openTab, serveApp } from './support.js';

describe.skipIf(lacks('chromium'))('time limits', () => {
  let gateway: Awaited<ReturnType<typeof startInProcess>>;
  let client: TestClient;
  let app: Awaited<ReturnType<typeof serveApp>>;
  const open = (html = '<p>Here</p>') => openTab(client, app.page(html));
  const lastOutcome = () => gateway.journal()[0].outcome;

  beforeAll(async () => {
    // This leaves a call three seconds for its steps.
    const limits = {
      browserStepMs: 500,
      browserSlowStepMs: 500,
      replyMs: 44_000,
      browserReportMs: 41_000,
    };
    gateway = await startInProcess({ env: offlineChromium().env, limits });
    [client, app] = await Promise.all([gateway.connect(), serveApp()]);
  });

  test('a step that finds no element in time has failed', async () => {
    const reply = await (await open()).act({ action: 'click', text: 'Absent' });
    expect(reply.facts).toMatchObject({ error: 'not_found', steps_done: '0/1' });
    expect(lastOutcome()).toBe('failed');
  });

  test('a page that does not load in time may still have been requested', async () => {
    const tab = await open();
    const silent = await serveOnLoopback((_request, response) =>
      setTimeout(() => response.end(), 2500),
    );
    const reply = await tab.act({ action: 'navigate', url: silent.url });
    expect(reply.facts).toMatchObject({ error: 'timeout', steps_done: '0/1' });
    expect(lastOutcome()).toBe('unknown');
  });

  test("no step begins once the call's time is up", async () => {
    const tab = await open(`<button onclick="fetch('/late')">Late</button>`);
    const waits = [1, 2].map(() => ({ action: 'wait', timeout_ms: 4000 }));
    const reply = await tab.act(...waits, { action: 'click', text: 'Late' });
    expect(reply.text).toMatch(/^error=timeout.*steps_done=[12]\/3.*\nThe call ran out/);
    expect(app.hits('/late')).toBe(0);
  });

  test('a script that does not finish in time has an unknown outcome', async () => {
    const reply = await (await open()).run('await new Promise(() => {})', { timeout_ms: 100 });
    expect(reply.body).toContain('The script did not finish in 100 ms');
    expect(lastOutcome()).toBe('unknown');
  });
});
