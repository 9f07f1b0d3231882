import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { emptyFolder, envelope, treeOf } from '../support/trees.js';

const trigger = join(temporaryFolder(), 'trigger');
const preload = new URL('crash-on-write.mjs', import.meta.url).href;
const gateway = await startGateway({
  ownProcess: true,
  env: { NODE_OPTIONS: `--import=${preload}`, CRASH_TRIGGER: trigger },
});
const { call } = await gateway.connect();
const tree = () => treeOf(gateway.workspace);
const read = (name: string) => readFileSync(join(gateway.workspace, name), 'utf8');
const crashOnWriting = (name: string) => writeFileSync(trigger, join(gateway.workspace, name));

const patch = envelope(
  '*** Update File: a\n-a\n+AAAA',
  '*** Delete File: b',
  '*** Update File: c\n*** Move to: moved/c',
  '*** Add File: new/d\n+dddddddd',
  '*** Update File: e\n-eeeeeeee\n+EEEEEEEE',
  '*** Update File: f\n-f\n+F',
);

async function crashDuring(tool: string, input: object, name: string) {
  crashOnWriting(name);
  await expect(call(tool, input)).rejects.toThrow(/fetch failed|terminated/);
  await gateway.kill();
}

beforeEach(() => {
  emptyFolder(gateway.workspace);
  gateway.write({ a: 'a\n', b: 'b\n', c: 'c\n', e: 'eeeeeeee\n', f: 'f\n' });
});

test('a patch killed in the middle of a file is rolled back, across a second kill too', async () => {
  const before = tree();
  await crashDuring('apply_patch', { patch }, 'e');
  expect([read('a'), read('e'), read('f')]).toEqual(['AAAA\n', 'EEEEeeee\n', 'f\n']);

  crashOnWriting('b');
  expect((await gateway.cli(['serve'])).signal).toBe('SIGKILL');
  await gateway.start();
  expect(tree()).toEqual(before);
  expect(gateway.journal({ tool: 'recovery' })[0].detail).toContain('apply_patch was rolled back');
  expect((await call('list_changes')).text).not.toContain('apply_patch');
});

test('a copy killed with many files half written leaves none of them', async () => {
  for (let count = 10; count < 80; count++) gateway.write({ [`many/${count}`]: `file ${count}` });
  const before = tree();
  await crashDuring('manage_files', { op: 'copy', path: 'many', destination: 'copy' }, 'copy/50');
  await gateway.start();
  expect(tree()).toEqual(before);
});

test('what the owner edited after the crash stays', async () => {
  const before = tree();
  await crashDuring('apply_patch', { patch }, 'new/d');
  gateway.write({ a: 'mended by the owner', f: 'also edited' });
  const { a, f } = tree();
  await gateway.start();
  expect(tree()).toEqual({ ...before, a, f });
});

test('a killed append is taken back, and its retry lands once', async () => {
  const log = 'line\n'.repeat(300_000);
  gateway.write({ log });
  const input = { path: 'log', content: 'one more\n', mode: 'append', request_id: 'r' };
  await crashDuring('write_file', input, 'log');
  await gateway.start();
  await call('write_file', input);
  await call('write_file', input);
  expect(read('log').slice(log.length)).toBe('one more\n');
});

test('with the gateway down, a checkpoint can be restored', async () => {
  const before = tree();
  const { checkpoint_id: id } = (await call('git_change', { op: 'checkpoint' })).facts;
  await gateway.kill();
  gateway.write({ a: 'spoilt', extra: '' });
  expect((await gateway.cli(['undo', '--list'])).stdout).toContain(id);
  expect((await gateway.cli(['undo', id])).stderr).toBe('');
  expect(tree()).toEqual(before);
  await gateway.start();
});

test('with the gateway down, a change can be undone; what was read is still known after', async () => {
  const before = tree();
  await call('read_file', { path: 'b' });
  const { facts } = await call('delete_path', { path: 'c' });
  await crashDuring('write_file', { path: 'half', content: 'written' }, 'half');

  expect((await gateway.cli(['undo', facts.change_id])).exitCode).toBe(0);
  expect(tree()).toEqual(before);

  gateway.write({ b: 'saved by the owner' });
  await gateway.start();
  const reply = await call('write_file', { path: 'b', content: '', mode: 'overwrite' });
  expect(reply.facts.error).toBe('stale');
});
