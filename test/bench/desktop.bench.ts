import { test } from 'vitest';
import { startDesktop, useWindow } from '../support/desktop.js';
import { startGateway } from '../support/gateway.js';
import { lacks } from '../support/needs.js';
import { expectFigure } from './measure.js';

test.skipIf(lacks('desktop'))(
  'a second look at a file chooser with one changed field',
  async () => {
    const desktop = await startDesktop();
    const gateway = await startGateway({ env: desktop.env });
    gateway.write({ 'notes.txt': '', 'plan.txt': '', 'report.txt': '' });
    void desktop.run(
      'zenity',
      '--file-selection',
      '--save',
      '--title=Save',
      `--filename=${gateway.workspace}/a`,
    );
    // Two connections, because acting counts as a look.
    const looker = await useWindow(await gateway.connect(), 'Save');
    const actor = await useWindow(await gateway.connect(), 'Save');
    const rename = async (text: string) =>
      actor.act([{ action: 'set_value', ref: await actor.ref('text_field "Name:"'), text }]);

    await rename('draft.txt');
    const first = Buffer.byteLength((await looker.observe()).text);
    await rename('final.txt');
    const { text } = await looker.observe({ view: 'changes' });
    if (!text.includes('final.txt')) throw new Error(`The change was not seen: ${text}`);
    const second = Buffer.byteLength(text);
    expectFigure(
      'desktop: second look against the first',
      (100 * second) / first,
      '%',
      { atMost: 10 },
      `${second} of ${first} bytes`,
    );
  },
);
