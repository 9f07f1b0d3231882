import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { beforeEach, expect, test, vi } from 'vitest';
import { envelope, startEditing } from '../support/trees.js';

/** Runs before each `open`, `rename`, `unlink` and `write`, and throws to play a fault of the disk. */
const disk = vi.hoisted(() => ({
  before: (_act: string, _path: string): void => {},
  paths: new Map<number, string>(),
}));

vi.mock('node:fs', async (importOriginal) => {
  const real = await importOriginal<typeof import('node:fs')>();
  return {
    ...real,
    writeSync(descriptor: number, bytes: Buffer, offset: number, length: number, position: number) {
      if (offset > 0) disk.before('write', disk.paths.get(descriptor) ?? '');
      return real.writeSync(descriptor, bytes, offset, Math.min(2, length), position);
    },
  };
});

vi.mock('node:fs/promises', async (importOriginal) => {
  const real = await importOriginal<typeof import('node:fs/promises')>();
  return {
    ...real,
    async rename(from: string, to: string) {
      disk.before('rename', from);
      return real.rename(from, to);
    },
    async unlink(path: string) {
      disk.before('unlink', path);
      return real.unlink(path);
    },
    async open(path: string, flags?: string, mode?: number) {
      disk.before('open', path);
      const file = await real.open(path, flags, mode);
      disk.paths.set(file.fd, path);
      const write = file.write.bind(file);
      return Object.assign(file, {
        // Two bytes at a time, so that a fault comes in the middle of a file.
        async write(bytes: Buffer, offset: number, length: number, position: number) {
          if (offset > 0) disk.before('write', path);
          return write(bytes, offset, Math.min(2, length), position);
        },
      });
    },
  };
});

const { call, change, at, write, read, tree } = await startEditing();

const patch = envelope(
  '*** Update File: a\n-first\n+FIRST',
  '*** Add File: new/n\n+added',
  '*** Update File: d/b\n-second\n+SECOND',
);

function failAt(act: string, name: string, code: string, times = Infinity) {
  let left = times;
  disk.before = (actual, path) => {
    if (actual !== act || path !== at(name) || left-- <= 0) return;
    throw Object.assign(new Error(`${code}: ${path}`), { code });
  };
}

beforeEach(() => {
  disk.before = () => {};
  write({ a: 'first\n', 'd/b': 'second\n' });
});

test('a file that is locked for a moment is tried again', async () => {
  failAt('open', 'd/b', 'EBUSY', 3);
  await change('apply_patch', { patch });
  expect(read('d/b')).toBe('SECOND\n');
});

test.each([
  ['stays locked', 'open', 'd/b', 'EBUSY', Infinity, 'locked'],
  ['is read-only', 'open', 'd/b', 'EACCES', Infinity, 'permission_denied'],
  ['fills the disk half way', 'write', 'd/b', 'ENOSPC', 1, 'disk_full'],
  ['is new and fills the disk', 'write', 'new/n', 'ENOSPC', 1, 'disk_full'],
])('a later file that %s leaves no trace', async (_name, act, file, code, times, error) => {
  const before = tree();
  const listed = (await call('list_changes')).text.match(/change_\w{12}/g);
  failAt(act, file, code, times);
  expect((await call('apply_patch', { patch })).facts.error).toBe(error);
  expect(tree()).toEqual(before);
  expect((await call('list_changes')).text.match(/change_\w{12}/g)).toEqual(listed);
});

test.each([
  ['unlink', 'd/40', 'delete_path', { path: 'd', recursive: true }],
  ['write', 'e/40', 'manage_files', { op: 'copy', path: 'd', destination: 'e' }],
])('one failed %s among many at once takes the others back', async (act, file, tool, input) => {
  for (let count = 0; count < 70; count++) write({ [`d/${count}`]: `file ${count}` });
  const before = tree();
  failAt(act, file, 'EACCES');
  expect((await call(tool, input)).facts.error).toBe('permission_denied');
  expect(tree()).toEqual(before);
});

test('a change that cannot be taken back says so, and can be undone later', async () => {
  const before = tree();
  failAt('write', 'd/b', 'EIO');
  const { facts } = await call('apply_patch', { patch });
  expect(facts.error).toBe('partly_applied');
  disk.before = () => {};
  await change('undo', { change_id: facts.change_id, force: true });
  expect(tree()).toEqual(before);
});

test('a file that the owner saves during the call is not overwritten', async () => {
  disk.before = (_act, path) => path === at('new/n') && write({ 'd/b': 'the owner saved this' });
  expect((await call('apply_patch', { patch })).facts.error).toBe('stale');
  expect([read('a'), read('d/b')]).toEqual(['first\n', 'the owner saved this']);
});

test('a file that appears in a folder being deleted stops the delete', async () => {
  await change('manage_files', { op: 'copy', path: 'd', destination: 'e' });
  disk.before = (act) => act === 'unlink' && !existsSync(at('e/late')) && write({ 'e/late': 'x' });
  expect((await call('delete_path', { path: 'e', recursive: true })).facts.error).toBe('stale');
  expect([read('e/b'), read('e/late')]).toEqual(['second\n', 'x']);
});

test('a folder that becomes a link during the call is not followed', async () => {
  disk.before = (act, path) => {
    if (act !== 'open' || path !== at('new/n')) return;
    renameSync(at('d'), at('elsewhere'));
    symlinkSync('elsewhere', at('d'));
  };
  expect((await call('apply_patch', { patch })).facts.error).toBe('stale');
  expect(read('elsewhere/b')).toBe('second\n');
});

test('a move to another disk copies and deletes, but never takes or drops a secret', async () => {
  const before = tree();
  const move = { op: 'move', path: 'd', destination: 'far' };
  failAt('rename', 'd', 'EXDEV');
  const id = await change('manage_files', move);
  expect(Object.keys(tree())).toEqual(['a', 'far', 'far/b']);
  await change('undo', { change_id: id });
  expect(tree()).toEqual(before);

  write({ 'd/.env': 'S' });
  expect((await call('manage_files', move)).facts.error).toBe('not_copyable');
  expect(Object.keys(tree())).toEqual(['a', 'd', 'd/.env', 'd/b']);
});
