import { chromium } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { onCleanUp } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { lacks } from '../support/needs.js';
import { offlineChromium, openTab, serveApp } from '../features/browser/support.js';
import { expectFigure, interleave, milliseconds } from './measure.js';

const ROWS = 250;

describe.skipIf(lacks('chromium'))('browser', () => {
  test("a snapshot of 1,000 elements, against Playwright's own", async () => {
    const rows = Array.from(
      { length: ROWS },
      (_unused, n) =>
        `<li><a href="/items/${n}">Item ${n}</a><input aria-label="Count ${n}"><button>Add ${n}</button></li>`,
    );
    const url = (await serveApp()).page(`<ul>${rows.join('')}</ul>`);
    const { env, path } = offlineChromium();
    const tab = await openTab(await (await startGateway({ env })).connect(), url);
    const browser = await chromium.launch({ executablePath: path });
    onCleanUp(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(url);
    expect((await tab.look()).facts.lines).toBe(String(ROWS * 4 + 1));

    const { gateway, playwright } = await interleave(31, {
      gateway: () => milliseconds(() => tab.look()),
      playwright: () => milliseconds(() => page.ariaSnapshot({ mode: 'ai' })),
    });
    const basis = `${gateway.toFixed(1)} ms against ${playwright.toFixed(1)} ms`;
    expectFigure('Snapshot of 1,000 elements', gateway / playwright, '×', { atMost: 1.5 }, basis);
  });
});
