import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Checkpoints } from '../../../src/changes/checkpoints/checkpoints.js';
import { Changes } from '../../../src/changes/changes.js';
import { Snapshots } from '../../../src/changes/snapshots/snapshots.js';
import { DAY, MINUTE } from '../../../src/lib/durations.js';
import { openDatabase } from '../../../src/store/database.js';
import { onCleanUp, temporaryFolder } from '../../support/cleanup.js';
import { createRepository } from '../../support/git.js';
import { startInProcess } from '../../support/in-process.js';
import { savedTexts } from '../../support/trees.js';

const gateway = await startInProcess({
  policy: { mode: 'unrestricted' },
  env: { GATEHOUSE_ACCESS_TOKEN_SECONDS: '86400' },
});
const client = await gateway.connect();
vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
afterAll(() => void vi.useRealTimers());

const at = (path: string) => join(gateway.workspace, path);
const wait = (ms: number) => vi.setSystemTime(Date.now() + ms);
const save = (workdir: string) => client.call('git_change', { op: 'checkpoint', workdir });
const checkpoint = async (workdir: string) => (await save(workdir)).facts.checkpoint_id;
const undo = (change_id: string) => client.call('undo', { change_id });
const append = (path: string) => client.call('write_file', { path, content: 'x', mode: 'append' });

/** Every file and link below a folder, with its mode and content. */
function treeOf(folder: string, prefix = ''): Record<string, string> {
  const entries = fs.readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = fs.lstatSync(path);
    if (stats.isDirectory()) return Object.entries(treeOf(path, `${prefix}${name}/`));
    const content = stats.isFile() ? fs.readFileSync(path) : fs.readlinkSync(path);
    return [[prefix + name, `${stats.mode} ${createHash('sha1').update(content).digest('hex')}`]];
  });
  return Object.fromEntries(entries);
}

describe('when one is taken', () => {
  test('before the first change in a project after two quiet minutes', async () => {
    for (const name of ['one', 'two']) createRepository(gateway, name, { 'a.txt': '' });
    const first = (await append('one/a.txt')).facts.checkpoint_id;
    expect(first).toMatch(/^checkpoint_/);
    for (let step = 0; step < 2; step++) {
      wait(1.5 * MINUTE);
      expect((await append('one/a.txt')).facts.checkpoint_id).toBeUndefined();
    }
    expect((await append('two/a.txt')).facts.checkpoint_id).toBeDefined();
    wait(2 * MINUTE);
    expect((await append('one/a.txt')).facts.checkpoint_id).toMatch(/^checkpoint_/);
    await undo(first);
    expect(fs.readFileSync(at('one/a.txt'), 'utf8')).toBe('');
    expect(fs.readFileSync(at('two/a.txt'), 'utf8')).toBe('x');
  });

  test('parallel calls share one, and all wait for it', async () => {
    const { read } = createRepository(gateway, 'parallel', { 'a.txt': '' });
    const replies = await Promise.all([1, 2, 3, 4].map(() => append('parallel/a.txt')));
    const ids = replies.flatMap(({ facts }) => facts.checkpoint_id ?? []);
    expect(ids).toHaveLength(1);
    await undo(ids[0]);
    expect(read('a.txt')).toBe('');
  });

  test('what is past the size limit is left out, and the reply says so', async () => {
    const small = await startInProcess({ limits: { snapshotBytes: 10 } });
    small.write({ a: 'ten bytes!', b: 'ten again!', c: 'and again!' });
    const { facts } = await (await small.connect()).call('git_change', { op: 'checkpoint' });
    expect(facts).toMatchObject({ files: '2', checkpoint_omits: '1' });
  });

  test('if it fails, the change goes ahead and the reply says so', async () => {
    const broken = await startInProcess();
    broken.write({ 'a.txt': '' });
    broken.core.database.run(
      `CREATE TRIGGER broken BEFORE INSERT ON checkpoints BEGIN SELECT raise(FAIL, 'broken'); END`,
    );
    const { call } = await broken.connect();
    const { facts } = await call('write_file', { path: 'b.txt', content: '' });
    expect(facts).toMatchObject({ checkpoint: 'failed', change_id: expect.any(String) });
    expect(facts.checkpoint_id).toBeUndefined();
  });

  test("the owner's API lists them, newest first", async () => {
    createRepository(gateway, 'listed', { 'a.txt': 'abc' });
    const id = await checkpoint('listed');
    const headers = { authorization: `Bearer ${gateway.core.adminKey}` };
    const response = await fetch(`${gateway.settings.adminUrl}/api/checkpoints`, {
      headers,
    });
    expect((await response.json())[0]).toMatchObject({
      id,
      root: at('listed'),
      files: 1,
      bytes: 3,
    });
  });
});

describe('restoring', () => {
  test('takes back what a command did, can be previewed and undone, and leaves .git alone', async () => {
    const repository = createRepository(gateway, 'app', {
      '.gitattributes': '* text filter=x\n',
      'a.txt': 'a\n',
      'src/b.txt': 'b\n',
    });
    repository.git('config', 'filter.x.clean', repository.program('clean', 'cat'));
    repository.git('config', 'core.fsmonitor', repository.program('monitor'));
    repository.write({ 'a.txt': 'mixed\r\nendings\n', 'notes.md': 'untracked' });
    fs.chmodSync(at('app/notes.md'), 0o600);
    const before = treeOf(repository.root);

    const script = `fs.rmSync('src', { recursive: true }); fs.rmSync('notes.md');
      fs.writeFileSync('a.txt', ''); fs.mkdirSync('out'); fs.writeFileSync('out/c', '')`;
    const argv = [process.execPath, '-e', script];
    const { facts } = await client.call('exec_command', {
      argv,
      workdir: 'app',
      yield_time_ms: 30_000,
    });
    const after = treeOf(repository.root);

    const files = 'M app/a.txt\nA app/notes.md\nD app/out/c\nA app/src/b.txt';
    expect((await client.call('list_changes', { change_id: facts.checkpoint_id })).body).toBe(
      files,
    );
    const restored = await undo(facts.checkpoint_id);
    expect(restored.body).toBe(files);
    expect(treeOf(repository.root)).toEqual(before);
    expect(repository.has('out')).toBe(false);

    await undo(restored.facts.change_id);
    expect(treeOf(repository.root)).toEqual(after);
    await undo(facts.checkpoint_id);
    await undo(restored.facts.checkpoint_id);
    expect(treeOf(repository.root)).toEqual(after);
  });

  test('leaves ignored, secret and oversized files, even if the ignore file has gone', async () => {
    const { write, read, has } = createRepository(gateway, 'mixed', {
      '.gitignore': 'data/\n*.log',
    });
    write({ 'data/db': 'old', 'logs/a.log': 'old', '.env': 'KEY=hunter2', 'video.mp4': '' });
    fs.truncateSync(at('mixed/video.mp4'), 20 * 1024 ** 2 + 1);
    const { facts } = await save('mixed');
    expect(facts).toMatchObject({ checkpoint_omits: '1', files: '1' });
    expect(JSON.stringify(savedTexts(gateway.home))).not.toContain('hunter2');

    write({
      '.gitignore': '',
      'data/db': 'new',
      '.env': 'new',
      'video.mp4': 'new',
      'logs/b.txt': '',
    });
    expect((await undo(facts.checkpoint_id)).body).toMatch(
      /not restored: .*mixed.video\.mp4 \(too large\)/,
    );
    const kept = ['data/db', 'logs/a.log', '.env', 'video.mp4'].map(read);
    expect(kept).toEqual(['new', 'old', 'new', 'new']);
    expect(has('logs/b.txt')).toBe(false);
  });

  test('stores nothing from behind a link that has replaced a tracked folder', async () => {
    createRepository(gateway, 'linked', { 'docs/a.txt': 'a' });
    fs.writeFileSync(join(gateway.user, 'a.txt'), 'hunter3');
    const id = await checkpoint('linked');
    fs.rmSync(at('linked/docs'), { recursive: true });
    fs.symlinkSync(gateway.user, at('linked/docs'), 'junction');
    await undo(id);
    expect(fs.readFileSync(at('linked/docs/a.txt'), 'utf8')).toBe('a');
    expect(fs.readFileSync(join(gateway.user, 'a.txt'), 'utf8')).toBe('hunter3');
    expect(savedTexts(gateway.home)).not.toContain('hunter3');
  });

  test('brings back a deleted folder that was no repository, with the repository inside it', async () => {
    gateway.write({ 'plain/package.json': '{}', 'plain/node_modules/x.js': '' });
    createRepository(gateway, 'plain/inner', { 'a.txt': 'a' });
    const id = await checkpoint('plain');
    fs.rmSync(at('plain'), { recursive: true });
    await undo(id);
    expect(Object.keys(treeOf(at('plain')))).toEqual(['inner/a.txt', 'package.json']);
  });

  test.skipIf(process.platform === 'win32')('gives back each of any series of trees', async () => {
    const name = fc.array(fc.constantFrom('a', 'b', 'é x'), { minLength: 1, maxLength: 3 });
    const entry = fc.tuple(name, fc.constantFrom('link', 0o644, 0o755), fc.constantFrom('1', '2'));
    let run = 0;
    const property = fc.asyncProperty(
      fc.array(fc.array(entry, { maxLength: 5 }), { minLength: 2, maxLength: 3 }),
      async (trees) => {
        const project = `random-${run++}`;
        const saved = [];
        for (const tree of trees) {
          fs.rmSync(at(project), { recursive: true, force: true });
          gateway.write({ [`${project}/go.mod`]: '' });
          const used: string[] = [];
          for (const [names, mode, content] of tree) {
            const path = `${names.join('/')}/`;
            if (used.some((other) => other.startsWith(path) || path.startsWith(other))) continue;
            used.push(path);
            const file = at(join(project, ...names));
            fs.mkdirSync(dirname(file), { recursive: true });
            if (mode === 'link') fs.symlinkSync(content, file);
            else fs.writeFileSync(file, content, { mode });
          }
          saved.push({ id: await checkpoint(project), tree: treeOf(at(project)) });
        }
        for (const { id, tree } of saved) {
          expect((await undo(id)).text).not.toMatch(/^error/);
          expect(treeOf(at(project))).toEqual(tree);
        }
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 10 });
  });
});

test('a content is stored once, and the oldest checkpoints go past each cap', async () => {
  const home = temporaryFolder();
  const database = openDatabase(join(home, 'gatehouse.db'));
  const caps = { bytes: 14, count: 3, ms: DAY };
  const changes = new Changes(database, home);
  const snapshots = new Snapshots(database, changes.saved, gateway.settings.limits);
  const checkpoints = new Checkpoints(database, snapshots, changes, caps);
  onCleanUp(async () => {
    await snapshots.close();
    changes.saved.close();
    database.close();
  });
  const actor = { tool: 'test', guard: gateway.core.policy.current().guard };
  async function take(text: string) {
    gateway.write({ 'pruned/same': 'same', 'pruned/copy': 'same', 'pruned/a': text });
    await checkpoints.take(at('pruned'), actor);
    await checkpoints.prune();
    return savedTexts(home);
  }

  for (const text of ['1', '2', '3']) await take(text);
  expect(await take('4')).toEqual(['2', '3', '4', 'same']);
  expect(await take('ten bytes!')).toEqual(['same', 'ten bytes!']);
  await take('changed');
  await checkpoints.restore(checkpoints.list()[0].id, actor);
  expect(fs.readFileSync(at('pruned/same'), 'utf8')).toBe('same');
  wait(DAY + MINUTE);
  await checkpoints.prune();
  expect([checkpoints.list(), savedTexts(home)]).toEqual([[], []]);
});
