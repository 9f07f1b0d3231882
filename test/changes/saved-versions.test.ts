import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { afterEach, expect, test, vi } from 'vitest';
import { Changes } from '../../src/changes/changes.js';
import { MAX_KEPT_MS, MEGABYTE } from '../../src/changes/limits.js';
import { savedVersionsCheck } from '../../src/features/files/versions-check.js';
import { openDatabase } from '../../src/store/database.js';
import { startInProcess } from '../support/in-process.js';
import { envelope, savedTexts, treeOf } from '../support/trees.js';

const LARGE = Array.from({ length: 400_000 }, (_, n) => `line ${n} of a log\n`).join('');
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

async function start(files: Record<string, string>) {
  const site = await startInProcess();
  const { call } = await site.connect();
  site.write(files);
  const inStore = (...names: string[]) => join(site.home, 'versions', ...names);
  const remove = async (...names: string[]) => {
    const patch = envelope(...names.map((name) => `*** Delete File: ${name}`));
    return (await call('apply_patch', { patch })).facts.change_id;
  };
  const undo = (change_id: string) => call('undo', { change_id });
  const doctor = async () => savedVersionsCheck(site.core.changes).run();
  const read = (name: string) => readFileSync(join(site.workspace, name), 'utf8');
  return { site, call, inStore, remove, undo, doctor, read };
}

afterEach(() => vi.useRealTimers());

test.each([
  ['small', 'precious\n'],
  ['large', LARGE],
])('a damaged %s version stops the whole undo, and heals when saved again', async (size, text) => {
  const { site, inStore, remove, undo, doctor, read } = await start({ a: text, b: 'sound' });
  const id = await remove('a', 'b');
  expect((await doctor())?.state).toBe('ok');
  if (size === 'small') {
    const small = new Sqlite(inStore('small.db'));
    small.prepare('UPDATE versions SET bytes = zeroblob(9) WHERE hash = ?').run(sha256(text));
    small.close();
  } else {
    const chunk = inStore('chunks', readdirSync(inStore('chunks'))[0]);
    writeFileSync(chunk, 'X', { flag: 'r+' });
  }
  expect((await undo(id)).facts.error).toBe('version_damaged');
  expect(treeOf(site.workspace)).toEqual({});
  expect(await doctor()).toMatchObject({
    state: 'fault',
    summary: expect.stringMatching(/^1 of /),
  });

  site.write({ copy: text });
  await remove('copy');
  expect((await undo(id)).isError).toBe(false);
  expect(read('a') === text).toBe(true);
});

test('a large version that is stored whole opens, and is checked too', async () => {
  const { inStore, remove, undo, read } = await start({ a: LARGE });
  const id = await remove('a');
  rmSync(inStore('large', `${sha256(LARGE)}.chunks`));
  writeFileSync(inStore('large', sha256(LARGE)), LARGE.replace('line', 'LINE'));
  expect((await undo(id)).facts.error).toBe('version_damaged');
  writeFileSync(inStore('large', sha256(LARGE)), LARGE);
  await undo(id);
  expect(read('a') === LARGE).toBe(true);
});

test('a ruined small.db is named, and work goes on', async () => {
  const { site, inStore, remove, undo, read } = await start({ a: 'one' });
  const lost = await remove('a');
  site.core.changes.saved.close();
  writeFileSync(inStore('small.db'), 'not a database'.repeat(500));

  site.write({ b: 'two' });
  await undo(await remove('b'));
  expect(read('b')).toBe('two');
  const { text } = await undo(lost);
  expect(text).toMatch(/^error=version_damaged.*\n.*small\.db is damaged/);
  expect(text).not.toContain('gatehouse.db');
  const report = await site.core.health.report({ isFull: true });
  expect(report.find(({ name }) => name === 'saved versions')?.summary).toContain(
    'small.db was damaged',
  );
});

test('after small.db was ruined, unchanged files are saved again before a command', async () => {
  const { site, call, inStore, remove, undo, read } = await start({ a: 'one', first: '1' });
  // A file that was written a moment ago is read again anyway.
  await sleep(100);
  await remove('first');
  site.core.changes.saved.close();
  writeFileSync(inStore('small.db'), 'not a database'.repeat(500));
  await call('write_file', { path: 'b', content: 'two' });

  const { facts } = await call('exec_command', { cmd: 'rm a' });
  expect((await undo(facts.change_id)).isError).toBe(false);
  expect(read('a')).toBe('one');
});

test('one bad page of small.db costs only the version on it', async () => {
  const long = 'long text '.repeat(5000);
  const { site, inStore, remove, undo, read } = await start({ a: long, b: 'short' });
  const [first, second] = [await remove('a'), await remove('b')];
  site.core.changes.saved.close();
  const bytes = readFileSync(inStore('small.db'));
  const page = Math.floor(bytes.length / 4096 / 2) * 4096;
  writeFileSync(inStore('small.db'), bytes.fill(0xff, page, page + 4096));

  expect((await undo(first)).facts.error).toBe('version_damaged');
  expect(readdirSync(inStore()).join()).toContain('small.damaged-');
  await undo(second);
  expect(read('b')).toBe('short');
});

test('versions that a new database does not know stay for 30 days', async () => {
  const { site, inStore, remove, undo, read } = await start({ a: 'small', b: LARGE });
  const id = await remove('a', 'b');
  const database = openDatabase(join(site.home, 'fresh.db'));
  const fresh = new Changes(database, site.home);
  await fresh.prune();
  await fresh.prune();
  await undo(id);
  expect([read('a'), read('b') === LARGE]).toEqual(['small', true]);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + MAX_KEPT_MS + 1 });
  await fresh.prune();
  const left = [
    savedTexts(site.home),
    readdirSync(inStore('large')),
    readdirSync(inStore('chunks')),
  ];
  expect(left).toEqual([[], [], []]);
  fresh.saved.close();
  database.close();
});

test('one-line edits of a large file store, and count towards the cap, only what they change', async () => {
  const { site, call, inStore, undo, read } = await start({ a: LARGE });
  const ids = [];
  for (const line of [10, 100_000, 200_000, 300_000]) {
    const edits = [{ old_text: `line ${line} of`, new_text: 'a line of another length in' }];
    ids.unshift((await call('edit_file', { path: 'a', edits })).facts.change_id);
  }
  await site.core.changes.prune();
  const sizes = readdirSync(inStore('chunks')).map(
    (name) => statSync(inStore('chunks', name)).size,
  );
  const counted = site.core.database.get<{ bytes: number }>(
    'SELECT sum(size) AS bytes FROM (SELECT DISTINCT hash, size FROM change_contents)',
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBe(counted?.bytes);
  expect(counted?.bytes).toBeLessThan(LARGE.length + 5 * MEGABYTE);
  for (const id of ids) await undo(id);
  expect(read('a') === LARGE).toBe(true);
});
