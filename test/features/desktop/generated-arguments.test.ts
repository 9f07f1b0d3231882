import fc from 'fast-check';
import { beforeAll, describe, test } from 'vitest';
import type { TestClient } from '../../support/client.js';
import { startDesktop, useWindow } from '../../support/desktop.js';
import { startGateway } from '../../support/gateway.js';
import { lacks } from '../../support/needs.js';
import { awkwardNumber, expectCleanAnswers, mostly, sometimes } from '../../support/generated.js';

describe.skipIf(lacks('desktop'))('on a real dialog', () => {
  let client: TestClient;
  let form: Awaited<ReturnType<typeof useWindow>>;
  let field: string;
  let label: string;
  const place = mostly([-50, 0, 300, 799, 100_000], awkwardNumber);
  const size = fc.constantFrom(1, 300, 900);

  beforeAll(async () => {
    const desktop = await startDesktop('800x600');
    client = await (await startGateway({ env: desktop.env })).connect();
    void desktop.run('zenity', '--title=Form', '--forms', '--text=Heading', '--add-entry=Name');
    form = await useWindow(client, 'Form');
    [field, label] = [await form.ref('text_field'), await form.ref('static_text')];
  });

  test('desktop_observe answers any arguments', async () => {
    const inputs = fc.oneof(
      fc.record({
        window_id: mostly([form.id]),
        view: fc.constantFrom('tree', 'changes'),
        find: sometimes(mostly(['Name'])),
        ref: sometimes(mostly([field, label])),
        offset: sometimes(mostly([1], awkwardNumber)),
      }),
      fc.record({
        view: fc.constant('screenshot'),
        region: fc.record({ x: place, y: place, width: size, height: size }),
      }),
      fc.record({
        view: fc.constant('screenshot'),
        window_id: sometimes(mostly([form.id])),
        display: sometimes(mostly([1, 2], awkwardNumber)),
        labels: fc.boolean(),
      }),
    );
    await expectCleanAnswers({ client, tool: 'desktop_observe', inputs, runs: 30 });
  });

  test('desktop_act answers any step, and a refused one leaves the text', async () => {
    const ref = mostly([field, field, label]);
    const text = fc.oneof(fc.nat(999).map(String), mostly(['é文😀']));
    const step = (actions: string[], fields: Record<string, fc.Arbitrary<unknown>>) =>
      fc.record({ action: fc.constantFrom(...actions), ...fields });
    // None of these closes the dialog.
    const steps = fc.oneof(
      step(['set_value'], { ref, text }),
      step(['fill'], { fields: fc.array(fc.record({ ref, text }), { maxLength: 2 }) }),
      step(['type'], { ref, text: mostly(['é文😀', '1'], fc.constantFrom('', '\0', '\ud800')) }),
      step(['perform', 'select_text'], { ref, text }),
      step(['keys'], { text: fc.constantFrom('ctrl+', '+', 'absent', 'alt+F4+a', '\0') }),
      step(['menu'], { path: fc.array(text, { maxLength: 2 }) }),
      step(['click', 'move'], { x: awkwardNumber, y: fc.constant(2 ** 31) }),
    );
    await expectCleanAnswers({
      client,
      tool: 'desktop_act',
      inputs: fc.record({ window_id: fc.constant(form.id), steps: fc.tuple(steps) }),
      runs: 20,
      state: async () => (await form.observe({ ref: field })).body,
      // With not_taken, the app has changed the text that it was given.
      isRefusal: ({ isError, facts }) => isError && facts.error !== 'not_taken',
    });
  });

  test('desktop_control answers any arguments', async () => {
    const window_id = mostly([form.id]);
    const inputs = fc.oneof(
      fc.record({ op: fc.constant('set_clipboard'), text: mostly(['é文😀']) }),
      fc.record({ op: fc.constantFrom('focus', 'restore'), window_id }),
      fc.record({
        op: fc.constantFrom('move', 'resize'),
        window_id,
        bounds: fc.record({ x: sometimes(place), width: sometimes(size) }),
      }),
    );
    await expectCleanAnswers({ client, tool: 'desktop_control', inputs, runs: 12 });
  });
});
