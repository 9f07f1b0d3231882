import { beforeAll, describe, expect, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import { offlineChromium, openTab, serveApp } from './support.js';

const PAGE = `<p>${'t'.repeat(1501)}</p><button>${'n'.repeat(301)}</button>
  ${'<button>Same</button>'.repeat(9)}
  <button onclick="for (const n of [1, 2, 3, 4]) console.error('Fault ' + n)">Fail</button>`;

describe.skipIf(lacks('chromium'))('on a real page', () => {
  let tab: Awaited<ReturnType<typeof openTab>>;
  beforeAll(async () => {
    const gateway = await startGateway({ env: offlineChromium().env });
    tab = await openTab(await gateway.connect(), (await serveApp()).page(PAGE));
  });

  test('an outline cuts a text past 1,500 characters and a name past 300', async () => {
    const { body } = await tab.look();
    expect(body).toMatch(/: t{1499,1500}…$/m);
    expect(body).toMatch(/"n{299,300}…"/);
    expect((await tab.look({ view: 'text' })).body).toMatch(/t{1501}/);
  });

  test('an ambiguous match lists 8 candidates', async () => {
    const { facts, body } = await tab.act({ action: 'click', text: 'Same' });
    expect(facts.error).toBe('ambiguous');
    expect(body.match(/"Same" \[ref=/g)).toHaveLength(8);
  });

  test("an action's reply has 3 console errors, and the console view has all", async () => {
    expect((await tab.act({ action: 'click', text: 'Fail' })).body.match(/Fault/g)).toHaveLength(3);
    expect((await tab.look({ view: 'console' })).body).toContain('Fault 4');
  });

  test('a console message is cut past 2,000 characters, and headers past 40', async () => {
    await tab.run(`console.log('m'.repeat(2001));
      await fetch('/many', { headers: Array.from({ length: 41 }, (_, n) => ['x-' + n, 'v']) })`);
    expect((await tab.look({ view: 'console' })).body).toMatch(/log: m{1999,2000}…/);
    const { body } = await tab.look({ view: 'network', find: '/many' });
    expect(body.match(/^ *> /gm)).toHaveLength(40);
  });
});
