import fc from 'fast-check';
import { beforeAll, describe, test } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startGateway, type TestGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import { fingerprintTree } from '../../support/tree.js';
import { offlineChromium, openTab, refOf, serveApp } from './support.js';
import {
  awkwardNumber,
  awkwardText,
  expectCleanAnswers,
  mostly,
  sometimes,
} from '../../support/generated.js';

const PAGE = `<title>Form</title><label>Name <input id=name></label><button>Press</button>
  <label>Kind <select><option>one<option>two</select></label><label>File <input type=file></label>
  <a href=/report.csv>Export</a><p hidden>Unseen</p>`;

describe.skipIf(lacks('chromium'))('on a real page', () => {
  let gateway: TestGateway;
  let client: TestClient;
  let url: string;
  let tab: Awaited<ReturnType<typeof openTab>>;
  const tabId = () => fc.constant(tab.id);
  const css = mostly(['#name', 'button', 'select', 'p', '*', 'a >> b', 'xpath=//']);

  beforeAll(async () => {
    gateway = await startGateway({ env: offlineChromium().env });
    gateway.write({ 'a.txt': 'one' });
    client = await gateway.connect();
    url = (await serveApp()).page(PAGE);
    tab = await openTab(client, url);
  });

  test('browser_snapshot answers any arguments', async () => {
    const inputs = fc.record({
      tab_id: tabId(),
      view: fc.constantFrom('outline', 'text', 'screenshot', 'console', 'network', 'changes'),
      css: sometimes(
        mostly(['#name', 'button', 'body', 'a >> b['], fc.constantFrom('(', '[', '"')),
      ),
      find: sometimes(mostly(['Name'])),
      offset: sometimes(mostly([0, 1], awkwardNumber)),
    });
    await expectCleanAnswers({ client, tool: 'browser_snapshot', inputs, runs: 30 });
  });

  test('browser_evaluate answers any script', async () => {
    const values = ['window', 'document.body', '1n', 'Symbol()', 'NaN', 'new Map([[1, 2]])'];
    const troubles = [
      'a = []; a[0] = a; a',
      'throw null',
      'Promise.reject()',
      '({ toJSON() { throw 1 } })',
    ];
    const inputs = fc.record({ tab_id: tabId(), script: mostly([...values, ...troubles]) });
    await expectCleanAnswers({ client, tool: 'browser_evaluate', inputs, runs: 30 });
  });

  test('browser_act answers any step, and a failed one changes no file', async () => {
    const ref = mostly([refOf((await tab.look()).body, 'textbox'), 'e999', 'f9e1']);
    const path = mostly(['a.txt', 'new.csv', 'a.txt/x', '..', '.env']);
    // A step that looks for an element may find none, and must not wait long for it.
    const step = (actions: string[], fields: Record<string, fc.Arbitrary<unknown>>) =>
      fc.record({ action: fc.constantFrom(...actions), timeout_ms: fc.constant(400), ...fields });
    const steps = fc.oneof(
      step(['hover', 'wait', 'scroll'], { css }),
      step(['click', 'hover'], { role: mostly(['textbox']), name: sometimes(mostly(['Name'])) }),
      step(['fill', 'type'], { ref, text: awkwardText.map((text) => text.slice(0, 9)) }),
      step(['select'], { label: mostly(['Kind', 'Name']), text: mostly(['two']) }),
      fc.record({ action: fc.constant('press'), key: mostly(['a', 'Shift+a', 'Control++', '+']) }),
      fc.record({ action: fc.constant('scroll'), dx: awkwardNumber, dy: awkwardNumber }),
      step(['drag'], { ref, to: fc.record({ css }) }),
      step(['dialog'], { text: sometimes(awkwardText) }),
      step(['upload'], { label: mostly(['File', 'Name']), path }),
      step(['download'], { text: mostly(['Export', 'Press']), path }),
    );
    await expectCleanAnswers({
      client,
      tool: 'browser_act',
      inputs: fc.record({ tab_id: tabId(), steps: fc.tuple(steps) }),
      runs: 30,
      state: () => fingerprintTree(gateway.workspace),
    });
  });

  test('browser_control answers any arguments, and a refusal leaves no tab', async () => {
    const opens = fc.record({
      op: fc.constant('open'),
      url: mostly(
        [url, `${url}#%`],
        fc.constantFrom('file:///', 'javascript:void(0)', 'http://', ':'),
      ),
      source: sometimes(fc.constantFrom('profile', 'chrome', 'endpoint')),
    });
    const others = fc.record({ op: fc.constantFrom('claim', 'release'), tab_id: awkwardText });
    const inputs = fc.oneof(opens, opens, others);
    const state = async () => (await client.call('browser_tabs')).body.match(/tab_id=\w+/g);
    await expectCleanAnswers({ client, tool: 'browser_control', inputs, runs: 12, state });
  });
});
