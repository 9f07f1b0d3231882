import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { createRepository } from '../support/git.js';
import { startInProcess } from '../support/in-process.js';
import { runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';
import { emptyFolder, treeOf } from '../support/trees.js';

describe.skipIf(process.platform !== 'linux' || lacks('bubblewrap'))(
  'with default settings',
  async () => {
    const site = await startInProcess({ limits: { longJobMs: 60_000, otherProjectsMs: 30_000 } });
    const second = join(site.root, 'second');
    fs.mkdirSync(second);
    site.setPolicy((path) => ({
      workspaces: [path, second].map((one) => ({ path: one, confine: undefined })),
    }));
    const client = await site.connect();
    beforeEach(() => [site.workspace, second].forEach(emptyFolder));

    const at = (name: string) => join(site.workspace, name);
    const tree = () => treeOf(site.workspace);
    const show = async (change_id: string) =>
      (await client.call('list_changes', { change_id })).body;
    const checkpoint = async () =>
      (await client.call('git_change', { op: 'checkpoint', workdir: site.workspace })).facts;

    /** The owner approves whatever is asked. */
    async function approved(send: () => ReturnType<typeof client.call>) {
      const reply = await send();
      if (reply.facts.error !== 'approval_required') return reply;
      await site.cli(['approve', reply.facts.approval_id]);
      return send();
    }

    async function run(cmd: string, more: object = {}) {
      const reply = await approved(() =>
        runToEnd(client, { cmd, workdir: site.workspace, ...more }),
      );
      expect(reply.text).toMatch(/exit_code=0/);
      return reply;
    }

    async function undo(change_id: string) {
      const reply = await approved(() => client.call('undo', { change_id }));
      expect(reply.text).not.toMatch(/^error/);
      return reply;
    }

    function fill() {
      createRepository(site, '.', { 'src/a.js': 'committed', 'src/deep/b.js': 'b', 'run.sh': '' });
      site.write({
        'src/a.js': 'edited',
        'notes.txt': 'mine',
        'private/key.md': 'k',
        'fixed/c': 'c',
      });
      fs.mkdirSync(at('src/empty'));
      fs.symlinkSync('deep', at('src/link'));
      fs.chmodSync(at('private'), 0o700);
      fs.chmodSync(at('fixed/c'), 0o444);
    }
    const work = () => Object.entries(tree()).filter(([name]) => !name.startsWith('.git'));

    const commands = [
      'rm *.txt; git restore .',
      'rm -rf src private',
      'mv src lib; echo more >> lib/deep/b.js; ln -sfn empty lib/link',
      'chmod -R a+rwx src private run.sh',
      'sed -i s/c/d/ fixed/c; chmod 555 fixed',
      'rmdir src/empty; touch src/empty; rm notes.txt; mkdir -m 700 notes.txt',
    ];

    test.each(commands)('undo, redo and a checkpoint are exact after: %s', async (cmd) => {
      fill();
      const before = work();
      const { checkpoint_id } = await checkpoint();
      const { facts } = await run(cmd);
      const after = work();
      const undone = await undo(facts.change_id);
      expect(work()).toEqual(before);
      await undo(undone.facts.change_id);
      expect(work()).toEqual(after);
      await undo(checkpoint_id);
      expect(work()).toEqual(before);
    });

    test('undo says that it does not take back a move of HEAD', async () => {
      const repository = createRepository(site, '.', { a: 'one' });
      repository.write({ a: 'two' });
      repository.git('commit', '-am', 'Second');
      const { body } = await undo((await run('git checkout -q HEAD~1')).facts.change_id);
      expect(body).toContain('.git (git history)');
      expect(repository.read('a')).toBe('two');
    });

    test('a diff shows a new mode', async () => {
      site.write({ 'd/a': 'a' });
      fs.chmodSync(at('d'), 0o755);
      fs.chmodSync(at('d/a'), 0o644);
      expect(await show((await run('chmod 700 d d/a')).facts.change_id)).toMatch(
        /^M .*d.a\n\[mode 644 -> 700\]\nM .*d\n\[mode 755 -> 700\]$/,
      );
    });

    test('a write through a link that the command made is part of its change', async () => {
      site.write({ 'a/b': 'old', 'z/c': '' });
      await new Promise((resolve) => setTimeout(resolve, 100));
      await undo((await run('ln a/b z/link; echo new > z/link')).facts.change_id);
      expect(fs.readFileSync(at('a/b'), 'utf8')).toBe('old');
    });

    test('a moved file of 200 MB survives a restore, and undo moves it back', async () => {
      site.write({ 'data.bin': '', a: 'a' });
      fs.truncateSync(at('data.bin'), 200 * 1024 ** 2);
      const { checkpoint_id } = await checkpoint();
      const { facts } = await run('mv data.bin renamed.bin');
      const restore = await approved(() => client.call('undo', { change_id: checkpoint_id }));
      expect(restore.text).toMatch(/not_restored[^]*only copy: .*renamed\.bin/);
      await undo(facts.change_id);
      expect(fs.readdirSync(site.workspace)).toEqual(['a', 'data.bin']);
    });

    test('what a command was allowed to do in another workspace can be undone', async () => {
      site.write({ a: 'a' });
      fs.writeFileSync(join(second, 'b'), 'b');
      const cmd = `sed -i s/^/x/ a ${second}/b`;
      const wider = {
        sandbox_permissions: 'with_additional_permissions',
        additional_permissions: { write: [second] },
        justification: 'Both need it.',
      };
      const { text } = await run(cmd, wider);
      expect(fs.readFileSync(join(second, 'b'), 'utf8')).toBe('xb');
      for (const [id] of text.matchAll(/\bchange_(?!id)[\w-]+/g)) await undo(id);
      expect([at('a'), join(second, 'b')].map((path) => fs.readFileSync(path, 'utf8'))).toEqual([
        'a',
        'b',
      ]);
    });

    test('a line typed into a terminal can be undone while the terminal stays open', async () => {
      site.write({ a: 'a' });
      const input = { argv: ['sh', '-c', 'echo ready; sh'], tty: true, workdir: site.workspace };
      const { job_id } = await startJob(client, input, 'ready');
      await undo((await client.call('write_stdin', { job_id, chars: 'rm a\n' })).facts.change_id);
      await client.call('stop_job', { job_id });
      expect(Object.keys(tree())).toEqual(['a']);
    });

    test('what a background process writes after its job has ended is a further change', async () => {
      site.write({ a: 'a', b: 'b' });
      const { facts } = await run('(until [ -e go ]; do sleep 0.02; done; rm go b) & rm a');
      site.write({ go: '' });
      const read = async () => (await client.call('read_job', { job_id: facts.job_id })).text;
      await expect.poll(read, { timeout: 20_000 }).toContain('further change');
      expect(await read()).toMatch(new RegExp(`change_id=${facts.change_id}[^]*owner's own edits`));
      await undo(/further change.*: (\w+)/.exec(await read())?.[1] ?? '');
      expect(Object.keys(tree())).toEqual(['b']);
    });

    test("a checkpoint's totals follow each change", async () => {
      const totals = async () => {
        const { checkpoint_id } = await checkpoint();
        return site.core.database.get(
          'SELECT files, bytes FROM checkpoints WHERE id = ?',
          checkpoint_id,
        );
      };
      site.write({ a: '1', 'd/b': '22', 'd/c': '333' });
      expect(await totals()).toEqual({ files: 3, bytes: 6 });
      await run('rm -r d; printf 4444 > a; printf 1 > e');
      expect(await totals()).toEqual({ files: 2, bytes: 5 });
    });
  },
);
