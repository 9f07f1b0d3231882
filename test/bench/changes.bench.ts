import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { MAX_CHANGE_BYTES, MAX_CHANGE_ENTRIES } from '../../src/changes/limits.js';
import { startGateway } from '../support/gateway.js';
import { expectFigure, extraMegabytes, milliseconds } from './measure.js';

const gateway = await startGateway();
const { call } = await gateway.connect();

async function change(tool: string, input: object) {
  const reply = await call(tool, input);
  if (reply.isError) throw new Error(reply.text);
  return reply.facts.change_id;
}

/** Work at a stated limit must fit well inside the time that a call has. */
async function expectInTime(measure: string, tool: string, input: object) {
  let id = '';
  const elapsed = await milliseconds(async () => (id = await change(tool, input)));
  expectFigure(measure, elapsed / 1000, ' s', { atMost: 30 });
  return id;
}

test('a folder at the limit of entries', async () => {
  const count = MAX_CHANGE_ENTRIES - 200;
  for (let n = 0; n < count; n++) gateway.write({ [`many/${n % 100}/${n}.js`]: `file ${n}\n` });
  const id = await expectInTime(`delete ${count} files`, 'delete_path', {
    path: 'many',
    recursive: true,
  });
  await expectInTime('undo that', 'undo', { change_id: id });
  await expectInTime('move them', 'manage_files', {
    op: 'move',
    path: 'many',
    destination: 'moved',
  });
});

test('a file at the limit of size', async () => {
  gateway.write({ big: '' });
  truncateSync(join(gateway.workspace, 'big'), MAX_CHANGE_BYTES);
  const extra = await extraMegabytes([gateway.pid()], async () => {
    const id = await expectInTime('delete 500 MB', 'delete_path', { path: 'big' });
    await expectInTime('undo that', 'undo', { change_id: id });
  });
  expectFigure('extra memory for both', extra, ' MB', { atMost: 100 });
});

test('a 30 MB text file', async () => {
  const lines = Array.from({ length: 600_000 }, (_, n) => `${n} ${'word '.repeat(8)}end\r\n`);
  gateway.write({ text: lines.join('') });
  await expectInTime('edit every line', 'edit_file', {
    path: 'text',
    edits: [{ old_text: 'end\n', new_text: 'END\n', replace_all: true }],
  });
  const patch = `*** Begin Patch\n*** Update File: text\n-  599999 ${'word '.repeat(8)}END\n*** End Patch`;
  await expectInTime('patch its last line, leniently', 'apply_patch', { patch });
});
