import {
  chmodSync,
  existsSync,
  mkdirSync,
  rmdirSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MAX_CHANGE_BYTES, MAX_CHANGE_ENTRIES } from '../../../src/changes/limits.js';
import { temporaryFolder } from '../../support/cleanup.js';
import { startInProcess } from '../../support/in-process.js';
import { startEditing, treeOf } from '../../support/trees.js';

const { site, call, change, at, write, read, tree } = await startEditing();

const manage = (op: string, path: string, destination?: string, overwrite?: boolean) =>
  call('manage_files', { op, path, destination, overwrite });
const remove = (path: string, more = {}) => call('delete_path', { path, recursive: true, ...more });
const withWorkspace = (rules: object) =>
  site.setPolicy((path) => ({ workspaces: [{ path, ...rules }] }));

async function expectRefusal(error: string, attempt: () => ReturnType<typeof call>) {
  const before = tree();
  expect((await attempt()).facts.error).toBe(error);
  expect(tree()).toEqual(before);
}

describe('manage_files', () => {
  test.each(['move', 'copy', 'link'])('%s overwrites only when asked', async (op) => {
    write({ a: 'first', b: 'second' });
    const before = tree();
    await expectRefusal('already_exists', () => manage(op, 'a', 'b'));
    const { facts } = await manage(op, 'a', 'b', true);
    expect(read('b')).toBe('first');
    expect(existsSync(at('a'))).toBe(op !== 'move');
    await change('undo', { change_id: facts.change_id });
    expect(tree()).toEqual(before);
  });

  test('a move keeps the inode, makes folders, and a final slash means "into"', async () => {
    write({ 'd/a': 'x' });
    const { ino } = statSync(at('d/a'));
    await manage('move', 'd', 'new/deep/');
    expect(statSync(at('new/deep/d/a')).ino).toBe(ino);
  });

  test.each([
    ['move', 'd', 'd/inner', 'invalid_arguments'],
    ['copy', 'd', 'd/inner', 'invalid_arguments'],
    ['copy', 'd/a', 'd/a', 'invalid_arguments'],
    ['link', 'd/a', 'd/a', 'invalid_arguments'],
    ['move', 'd', 'e', 'already_exists'],
    ['copy', 'd/a', 'e', 'already_exists'],
    ['move', 'missing', 'x', 'not_found'],
    ['move', 'd', undefined, 'invalid_arguments'],
    ['mkdir', 'd/a', undefined, 'already_exists'],
    ['move', 'd', '../out', 'outside_workspace'],
    ['link', '..', 'up', 'outside_workspace'],
    ['move', 'd', '.git', 'protected_path'],
  ])('%s %s to %s is %s, even with overwrite', async (op, path, destination, error) => {
    write({ 'd/a': 'x', 'e/b': 'y' });
    await expectRefusal(error, () => manage(op, path, destination, true));
  });

  test('a copy keeps modes, links and empty folders, and merges when asked', async () => {
    write({ 'd/run': '#!/bin/sh', 'e/other': 'stays' });
    chmodSync(at('d/run'), 0o750);
    symlinkSync('run', at('d/link'));
    await manage('mkdir', 'd/empty/too');
    await manage('copy', 'd', 'c');
    expect(treeOf(at('c'))).toEqual(treeOf(at('d')));
    await manage('copy', 'd', 'e', true);
    expect(treeOf(at('e'))).toEqual({ ...treeOf(at('d')), other: tree()['e/other'] });
  });

  test('overwriting a link replaces the link, not what it leads to', async () => {
    write({ a: 'new', target: 'kept' });
    symlinkSync('target', at('link'));
    await manage('copy', 'a', 'link', true);
    expect([read('link'), read('target')]).toEqual(['new', 'kept']);
  });

  test.runIf(process.platform === 'linux')(
    'a name that is not UTF-8 is not passed over',
    async () => {
      write({ 'd/a': 'x' });
      const name = Buffer.from(at('d/café'), 'latin1');
      mkdirSync(name);
      expect((await manage('copy', 'd', 'e')).facts.error).toBe('invalid_path');
      expect((await remove('d')).facts.error).toBe('invalid_path');
      rmdirSync(name);
    },
  );

  test('parallel writes into one new folder all land', async () => {
    const names = ['1', '2', '3', '4', '5'];
    await Promise.all(
      names.map((name) => change('write_file', { path: `n/m/${name}`, content: '' })),
    );
    expect(Object.keys(treeOf(at('n/m')))).toEqual(names);
  });
});

describe('delete_path', () => {
  test('a link to elsewhere goes and its target stays; undo restores everything', async () => {
    const elsewhere = temporaryFolder();
    mkdirSync(join(elsewhere, 'precious'));
    write({ 'd/sub/run': 'x', 'd/.git/HEAD': 'ref' });
    chmodSync(at('d/sub/run'), 0o711);
    chmodSync(at('d/sub'), 0o770);
    symlinkSync(elsewhere, at('d/link'));
    const before = tree();
    await expectRefusal('not_empty', () => remove('d', { recursive: false }));

    const { facts } = await remove('d');
    expect(tree()).toEqual({});
    expect(Object.keys(treeOf(elsewhere))).toEqual(['precious']);
    await change('undo', { change_id: facts.change_id });
    expect(tree()).toEqual(before);
  });

  test('a folder of too many entries is refused', async () => {
    for (let count = 0; count < MAX_CHANGE_ENTRIES; count += 1) write({ [`d/${count}`]: '' });
    expect((await remove('d')).facts.error).toBe('too_large_to_keep');
    expect(existsSync(at('d/0'))).toBe(true);
  });

  test('what is too large to keep is refused, and goes for good once the owner agrees', async () => {
    write({ 'd/big': '' });
    truncateSync(at('d/big'), MAX_CHANGE_BYTES + 1);
    expect((await remove('d')).facts.error).toBe('too_large_to_keep');
    expect((await manage('copy', 'd', 'e')).facts.error).toBe('too_large');
    expect((await manage('move', 'd', 'e')).isError).toBe(false);

    const { facts } = await remove('e', { permanent: true });
    expect(facts.error).toBe('approval_required');
    expect(existsSync(at('e/big'))).toBe(true);
    await site.cli(['approve', facts.approval_id]);
    expect((await remove('e', { permanent: true })).facts.permanent).toBe('true');
    expect(tree()).toEqual({});
  });
});

describe('a folder that holds secrets', () => {
  test('is copied without them or .git', async () => {
    withWorkspace({ deny: ['d/private'] });
    write({ 'd/a': 'x', 'd/.env': 'S', 'd/private/p': 'S', 'd/.git/config': 'S' });
    expect((await manage('copy', 'd', 'c')).facts.left_out).toBe('3');
    expect(Object.keys(treeOf(at('c')))).toEqual(['a']);
  });

  test('moves only where they stay hidden', async () => {
    withWorkspace({ deny: ['d/private'], allow: ['open/.env'] });
    write({ 'd/private/p': 'S', 'e/.env': 'S', '.docker/config.json': 'S', 'f/gh/hosts.yml': '' });
    await expectRefusal('secret_path', () => manage('move', 'd', 'renamed'));
    await expectRefusal('secret_path', () => manage('move', '.docker', 'docker'));
    await expectRefusal('secret_path', () => manage('move', 'e', 'open'));
    await expectRefusal('secret_path', () => manage('move', 'f', '.config'));
    expect((await manage('move', 'e', 'renamed')).isError).toBe(false);
    expect(read('renamed/.env')).toBe('S');
  });

  test('is not uncovered by undoing an earlier move', async () => {
    withWorkspace({ deny: ['e/private'] });
    write({ 'd/a': 'x' });
    const { facts } = await manage('move', 'd', 'e');
    write({ 'e/private': 'S' });
    await expectRefusal('secret_path', () => call('undo', { change_id: facts.change_id }));
  });

  test('is not deleted, and the reply does not name them', async () => {
    site.setPolicy({ mode: 'unrestricted' });
    write({ 'd/a': 'x', 'd/deep/bank.pem': 'S' });
    await expectRefusal('secret_path', () => remove('d'));
    await expectRefusal('secret_path', () => remove('d', { permanent: true }));
    expect((await remove('d')).text).not.toContain('bank');
  });
});

describe('what policy names by its place stays in place', () => {
  test('a workspace, and a read-only one inside it', async () => {
    write({ 'd/vendor/lib': 'x', 'other/vendor/lib': 'y' });
    site.setPolicy((path) => ({
      workspaces: [{ path }, { path: at('d/vendor'), access: 'read' }],
    }));
    await expectRefusal('protected_path', () => remove('.'));
    await expectRefusal('protected_path', () => remove('d'));
    await expectRefusal('protected_path', () => manage('move', 'd', 'e'));
    await expectRefusal('read_only_workspace', () => manage('copy', 'other', 'd', true));
  });

  test("Gatehouse's own folder inside a workspace", async () => {
    const folder = temporaryFolder();
    const home = join(folder, 'data', 'gatehouse');
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const inner = await startInProcess({
      env: { GATEHOUSE_HOME: home },
      policy: { mode: 'unrestricted', workspaces: [{ path: folder }] },
    });
    const client = await inner.connect();
    const replies = [
      await client.call('delete_path', { path: 'data', recursive: true }),
      await client.call('delete_path', { path: 'data', recursive: true, permanent: true }),
      await client.call('manage_files', { op: 'move', path: 'data', destination: 'moved' }),
    ];
    expect(replies.map(({ facts }) => facts.error)).toEqual(Array(3).fill('protected_path'));
    await client.call('manage_files', { op: 'copy', path: 'data', destination: 'copy' });
    expect(treeOf(join(folder, 'copy'))).toEqual({});
    expect(existsSync(inner.settings.home.database)).toBe(true);
  });
});

describe("naming a folder does not get round the owner's rules", () => {
  test('deny and ask', async () => {
    write({ 'd/schema.sql': 'x' });
    site.setPolicy({ rules: { deny: [{ path: '*.sql' }] } });
    await expectRefusal('denied_by_rule', () => remove('d'));
    await expectRefusal('denied_by_rule', () => manage('move', 'd', 'e'));
    site.setPolicy({ rules: { ask: [{ path: '*.sql' }] } });
    await expectRefusal('approval_required', () => manage('copy', 'd', 'e'));
  });

  test('files that run at login', async () => {
    write({ 'staged/autostart/run.desktop': 'x' });
    await expectRefusal('approval_required', () => manage('move', 'staged', '.config'));
    const { facts } = await manage('copy', 'staged', '.config');
    await site.cli(['approve', facts.approval_id]);
    expect((await manage('copy', 'staged', '.config')).isError).toBe(false);
  });
});
