import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { onlyReads } from '../../src/policy/commands/read-only.js';
import type { TestClient } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { startInProcess } from '../support/in-process.js';
import { runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';
import type { Site, SiteOptions } from '../support/site.js';
import { stallAt } from '../support/stalls.js';
import { savedTexts, startEditing, treeOf } from '../support/trees.js';

const isWindows = process.platform === 'win32';
const limits = { snapshotFileBytes: 5000, longJobMs: 60_000, otherProjectsMs: 30_000 };
const LARGE = 'x'.repeat(limits.snapshotFileBytes + 1);
const unrestricted = { mode: 'unrestricted' };
const { site, call, change, at, write, read, tree } = await startEditing({
  policy: unrestricted,
  limits,
});
const client = await site.connect();

const run = (cmd: string, workdir?: string) => runToEnd(client, { cmd, workdir });
const undo = (change_id: string) => call('undo', { change_id });
const diff = async (change_id: string) => (await call('list_changes', { change_id })).body;
const has = (name: string) => fs.existsSync(at(name));
/** A shell line that waits until the test calls `release`. */
const waitAt = (where: Site, name: string) =>
  `echo waiting; until [ -e ${join(where.root, name)} ]; do sleep 0.02; done`;
const release = (where: Site, name: string) => fs.writeFileSync(join(where.root, name), '');

async function ending(who: TestClient, job_id: string) {
  for (;;) {
    const reply = await who.call('read_job', { job_id, yield_time_ms: 5000 });
    if (reply.facts.status !== 'running') return reply;
  }
}

async function another(options: SiteOptions) {
  const other = await startInProcess({
    policy: unrestricted,
    ...options,
    limits: { ...limits, ...options.limits },
  });
  return { other, user: await other.connect() };
}

describe.skipIf(isWindows)("a command's change", () => {
  test('brings back the edit and the new file that rm -rf took', async () => {
    createRepository(site, 'app', { 'src/a.js': 'one\n' });
    await change('edit_file', {
      path: 'app/src/a.js',
      edits: [{ old_text: 'one', new_text: 'two' }],
    });
    await change('write_file', { path: 'app/src/feature.js', content: 'new\n' });
    const { change_id, job_id } = (await run('rm -rf src', 'app')).facts;
    expect(await diff(change_id)).toContain('D app/src/a.js\n@@ -1,1 +0,0 @@\n-two');
    expect((await call('list_changes', {})).body).toMatch(
      new RegExp(`${change_id} .*tool=command job_id=${job_id} paths=app/src`),
    );
    expect((await site.cli(['undo', '--list'])).stdout).toMatch(
      new RegExp(`${change_id} .*rm -rf src`),
    );
    await undo(change_id);
    expect([read('app/src/a.js'), read('app/src/feature.js')]).toEqual(['two\n', 'new\n']);
  });

  test('brings back what the owner saved a moment before, and an edit under git restore', async () => {
    const repository = createRepository(site, 'app', { 'a.js': 'committed' });
    await run('touch first', 'app');
    repository.write({ 'notes.txt': 'mine', 'a.js': 'uncommitted' });
    const ids = [await run('rm *.txt', 'app'), await run('git restore .', 'app')];
    for (const { facts } of ids) await undo(facts.change_id);
    expect([read('app/notes.txt'), read('app/a.js')]).toEqual(['mine', 'uncommitted']);
  });

  test('covers every project, and is undone alone unless the same file changed later', async () => {
    for (const name of ['one', 'two']) createRepository(site, name, { a: 'old', b: 'old' });
    const first = (await run('echo new | tee a ../two/a', 'one')).facts.change_id;
    const second = (await run('echo later > b', 'one')).facts.change_id;
    await undo(first);
    expect(['one/a', 'two/a', 'one/b'].map(read)).toEqual(['old', 'old', 'later\n']);
    write({ 'one/b': 'the owner' });
    expect((await undo(second)).facts.error).toBe('conflict');
  });

  test('notices edits of the same size and time, and writes through a hard link', async () => {
    write({ a: '0', 'sub/b': '0' });
    for (const digit of '12345') {
      const { facts } = await run(`printf ${digit} > a; touch -t 202001010000 a`);
      expect(await diff(facts.change_id)).toContain(`+${digit}`);
    }
    fs.linkSync(at('sub/b'), join(site.root, 'link'));
    await run('touch sub/c');
    await undo((await run('printf 1 > ../link')).facts.change_id);
    expect(read('sub/b')).toBe('0');
  });

  test('any series of commands can be undone, last first', async () => {
    const name = fc.constantFrom('a', 'b', 'a/b', 'b/a', 'a/b/c', 'big');
    const verbs = [
      'mkdir -p $1',
      'echo $2 >> $1',
      'rm -r $1',
      'mv -n $1 $2',
      'cp -R $1 $2',
      'ln -s nowhere $1',
      'test -f $1 && chmod 700 $1',
    ];
    const step = fc
      .tuple(fc.constantFrom(...verbs), name, name)
      .map(([verb, one, two]) => verb.replaceAll('$1', one).replaceAll('$2', two));
    const lines = fc.array(fc.array(step, { minLength: 1, maxLength: 5 }), {
      minLength: 3,
      maxLength: 3,
    });
    write({ 'a/b/c': 'c', 'a/d': 'd', 'b/a/e': 'e', big: 'big' });
    const property = fc.asyncProperty(lines, async (all) => {
      const done = [];
      for (const line of all) done.unshift({ before: tree(), ...(await run(line.join('; '))) });
      for (const { before, facts } of done) {
        if (facts.change_id) await change('undo', { change_id: facts.change_id });
        expect(tree()).toEqual(before);
      }
    });
    await fc.assert(property, { seed: 14, numRuns: 25, endOnFailure: true });
  });

  test('a rename of what is not saved is undone by moving it back', async () => {
    createRepository(site, 'app', { '.gitignore': 'data/', a: 'a' });
    write({ 'data.bin': LARGE, 'app/data/db': 'rows' });
    const before = tree();
    for (const cmd of [
      'mv data.bin renamed.bin',
      'mv app/data app/kept',
      'mkdir x; mv app x/y; echo >> x/y/a',
    ]) {
      expect((await undo((await run(cmd)).facts.change_id)).isError).toBe(false);
      expect(tree()).toEqual(before);
    }
  });

  test('what cannot come back is named in the reply, the preview and the undo', async () => {
    createRepository(site, 'app', { '.gitignore': '*.db', a: 'a' });
    write({ 'app/.env': 'KEY=hunter2', 'app/x.db': '', 'app/video': LARGE });
    const { facts, body } = await run(
      `${process.execPath} -e "fs.rmSync('app', { recursive: true })"`,
    );
    const named =
      'app/.env (secret), app/.git (git history), app/video (too large), app/x.db (ignored)';
    expect(body).toContain(named);
    expect(await diff(facts.change_id)).toContain(named);
    const undone = await undo(facts.change_id);
    expect([undone.facts.not_restored, read('app/a')]).toEqual(['4', 'a']);
    expect(undone.body).toContain(named);
    expect(savedTexts(site.home).join()).not.toContain('hunter2');
  });

  test("a long job's change leaves out the work of tools and other commands, and asks", async () => {
    write({ a: 'a', b: 'b', c: 'c', d: 'd' });
    const { job_id } = await startJob(
      client,
      { cmd: `rm a; ${waitAt(site, 'long')}; rm d` },
      'waiting',
    );
    await change('write_file', { path: 'new/b', content: 'tool' });
    const short = await run('echo other > c');
    write({ b: 'owner' });
    release(site, 'long');
    const { facts, body } = await ending(client, job_id);
    expect(body).toContain("may hold the owner's own edits");
    expect((await diff(facts.change_id)).match(/^[ADM] .*/gm)?.sort()).toEqual([
      'D a',
      'D d',
      'M b',
    ]);

    expect((await undo(facts.change_id)).facts.error).toBe('approval_required');
    expect((await site.cli(['undo', facts.change_id, '--force'])).stderr).toContain('--yes');
    expect(read('b')).toBe('owner');
    await site.cli(['undo', facts.change_id, '--yes']);
    expect(['a', 'b', 'c', 'new/b'].map(read)).toEqual(['a', 'b', 'other\n', 'tool']);
    await undo(short.facts.change_id);
    expect(read('c')).toBe('c');
  });

  test('each line typed into a terminal is a change of its own', async () => {
    write({ a: 'a', b: 'b' });
    const { job_id } = await startJob(
      client,
      { argv: ['sh', '-c', 'echo ready; sh'], tty: true },
      'ready',
    );
    const type = (chars: string) => client.call('write_stdin', { job_id, chars });
    const { change_id } = (await type('rm a\n')).facts;
    await type('rm b; exit\n');
    await undo(change_id);
    expect([has('a'), has('b')]).toEqual([true, false]);
  });

  test('survives kill -9 of the gateway in the middle of the command', async () => {
    const gateway = await startGateway({ ownProcess: true, policy: unrestricted });
    gateway.write({ a: 'a', b: 'b' });
    const user = await gateway.connect();
    const { job_id } = await startJob(
      user,
      { cmd: `rm a; ${waitAt(gateway, 'go')}; rm b` },
      'waiting',
    );
    await gateway.kill();
    release(gateway, 'go');
    await expect.poll(() => fs.readdirSync(gateway.workspace)).toEqual([]);
    await gateway.start();
    const { change_id } = (await ending(user, job_id)).facts;
    await gateway.cli(['undo', change_id, '--yes']);
    expect(fs.readdirSync(gateway.workspace)).toEqual(['a', 'b']);
  });

  test.skipIf(lacks('bubblewrap'))("holds nothing of the sandbox's own", async () => {
    const { other, user } = await another({
      policy: (path) => ({ workspaces: [{ path, confine: undefined }] }),
    });
    createRepository(other, '.', { a: 'a' });
    const { facts } = await runToEnd(user, { cmd: 'rm a' });
    expect(facts.confined).toBe('true');
    expect((await user.call('list_changes', { change_id: facts.change_id })).body).toMatch(
      /^D a\n@@.*\n-a\n[^\n]*$/,
    );
  });

  test('a first snapshot that runs out of time goes on, and takes no file for a new one', async () => {
    const { other, user } = await another({ limits: { otherProjectsMs: 0 } });
    other.write({ 'small/package.json': '{}', 'small/a': 'a' });
    for (let n = 0; n < 2000; n++) other.write({ [`large/${n % 20}/${n}`]: `file ${n}` });
    const { facts, body } = await runToEnd(user, { cmd: 'rm a', workdir: 'small' });
    expect(body).toMatch(/Not all of the workspace was saved.*goes on in the background/);
    expect((await user.call('undo', { change_id: facts.change_id })).body).toMatch(
      /^A small.a\n\[/,
    );
    await expect.poll(() => savedTexts(other.home).length, { timeout: 20_000 }).toBe(2002);
  });

  test('a project that is slow to save holds up no other, and its own commands say so', async () => {
    const { other, user } = await another({
      policy: {},
      limits: { snapshotMs: 1000, otherProjectsMs: 50 },
    });
    const slow = createRepository(other, 'slow', { a: 'a' });
    createRepository(other, 'quick', { a: 'a' });
    slow.git('config', 'include.path', 'stalled');
    stallAt(join(slow.root, '.git', 'stalled'));
    const edit = (path: string) => user.call('write_file', { path, content: '' });
    expect((await edit('slow/b')).facts.checkpoint).toBe('skipped');
    expect((await edit('quick/b')).facts.checkpoint_id).toBeDefined();
    expect((await runToEnd(user, { cmd: 'rm a', workdir: 'slow' })).text).toContain(
      'slow/a (not saved yet)',
    );
  });

  test('if nothing can be saved, the command runs and the reply says so', async () => {
    const { other, user } = await another({});
    other.write({ a: 'a' });
    other.core.database.run(
      `CREATE TRIGGER broken BEFORE INSERT ON snapshot_files BEGIN SELECT raise(FAIL, 'broken'); END`,
    );
    expect((await runToEnd(user, { cmd: 'rm a' })).body).toContain('may not come back');
    expect(treeOf(other.workspace)).toEqual({});
  });
});

describe('commands known only to read', () => {
  test('save nothing', async () => {
    const { other, user } = await another({});
    other.write({ a: 'a' });
    expect((await runToEnd(user, { cmd: 'echo hi' })).facts.checkpoint_id).toBeUndefined();
    expect(other.core.database.all('SELECT * FROM snapshots')).toEqual([]);
  });

  test('are told from those that may write', () => {
    const reading = [
      'ls -la | head',
      'git status --short',
      'cat a 2>/dev/null',
      'sed -n 1,5p a',
      "bash -lc 'ls'",
      'find . -name x',
    ];
    const writing = [
      'echo > a',
      'ls $(rm a)',
      './ls',
      'PATH=. ls',
      'git diff --output=a',
      'git -c a=b status',
      'sort -ro a a',
      'sed -n 1p -i a',
      'find . -delete',
      'ls() { rm a; }; ls',
      'echo rm a | sh',
      '$X',
      'cat <> a',
    ];
    expect([...reading, ...writing].filter((line) => onlyReads(line, 'bash'))).toEqual(reading);
  });
});

describe.skipIf(isWindows)('a destructive command', () => {
  async function ask(cmd: string) {
    site.setPolicy({});
    const repository = createRepository(site, 'app', {
      a: 'a',
      b: 'b',
      'model.bin': LARGE,
      'src/c': 'c',
    });
    repository.write({
      '.gitignore': 'data/\n*.db\ndist/\nnode_modules/\n*.log',
      '.env': '',
      'x.db': '',
      'out.log': '',
      'data/sub/rows': '',
      'dist/x.js': '',
      'node_modules/x/y': '',
      'model.bin': `${LARGE}!`,
      'src/c': 'edited',
    });
    return run(cmd, 'app');
  }

  test.each([
    ['rm .env', '.env (secret)'],
    ['rm *.db', 'x.db (ignored)'],
    ['rm -rf data', 'data (ignored)'],
    ['cd data && rm sub/rows', 'data/sub/rows (ignored)'],
    ['rm -rf .git', '.git (git history)'],
    ['git restore .', 'model.bin (too large)'],
    ['git checkout -- model.bin', 'model.bin (too large)'],
    ['git clean -fdx', 'data (ignored)'],
    [': > x.db', 'x.db (ignored)'],
    ['truncate -s 0 model.bin', 'model.bin (too large)'],
    ['mv a .env', '.env (secret)'],
    ['ls *.db | xargs rm', 'x.db (ignored)'],
  ])('asks: %s', async (cmd, named) => {
    const { facts, text } = await ask(cmd);
    expect(facts.error).toBe('approval_required');
    expect(text).toContain(`app/${named}`);
  });

  test('does not ask for what is saved, build output, packages or an append', async () => {
    const cmd =
      'rm a; rm -rf dist node_modules; git restore src; echo >> x.db; echo > out.log; mv b c; rm -f none';
    expect((await ask(cmd)).facts).toMatchObject({ exit_code: '0', change_id: expect.any(String) });
  });
});

describe.skipIf(isWindows)('restoring a checkpoint', () => {
  const checkpoint = async () =>
    (await call('git_change', { op: 'checkpoint' })).facts.checkpoint_id;

  test('never deletes the only copy of something', async () => {
    write({ 'data.bin': LARGE, '.gitignore': 'data/', 'data/rows': 'rows', a: 'a' });
    const id = await checkpoint();
    await run('mv data.bin renamed.bin; mv data kept; rm a');
    const { facts, body } = await undo(id);
    expect(body).toContain('only copy: kept, renamed.bin');
    expect([facts.not_restored, ...['renamed.bin', 'kept/rows', 'a'].map(read)]).toEqual([
      '2',
      LARGE,
      'rows',
      'a',
    ]);
  });

  test.each([
    ['read-only', (path: string) => ({ workspaces: [{ path, access: 'read' }] })],
    ['outside the workspaces', () => ({ workspaces: [{ path: site.user }] })],
  ])('fails in a workspace that is %s', async (cause, policy) => {
    write({ a: 'a' });
    const id = await checkpoint();
    write({ a: 'b' });
    site.setPolicy(policy);
    const { exitCode, stderr } = await site.cli(['undo', id]);
    expect([exitCode, read('a')]).toEqual([1, 'b']);
    expect(stderr).toContain(cause);
  });

  test('refuses a preview that has gone stale', async () => {
    write({ a: 'a' });
    const id = await checkpoint();
    write({ a: 'b' });
    await diff(id);
    const { preview } = JSON.parse(
      String((await site.cli(['undo', id, '--show', '--json'])).stdout),
    );
    write({ a: 'c' });
    expect((await undo(id)).facts.error).toBe('stale_preview');
    expect((await site.cli(['undo', id])).stderr).toContain('changed since the preview');
    expect((await site.cli(['undo', id, '--preview', preview])).exitCode).toBe(1);
    expect(read('a')).toBe('c');
    await undo(id);
    expect(read('a')).toBe('a');
  });
});
