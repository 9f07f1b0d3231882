import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SafeGit } from '../../src/git/safe-git.js';

const FILTER = '[filter "late"]\nclean = "echo > ran; cat"\nsmudge = "echo > ran; cat"\n';

function makeRepository() {
  const root = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'safe-git-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' }).trim();
  const append = (name, text) => fs.appendFileSync(join(root, name), text);
  git('init', '--quiet', '--initial-branch=main');
  append('.git/config', '[user]\nname = Owner\nemail = owner@example.com\n');
  append('.git/config', '[include]\npath = ../included\n');
  append('.git/config', '[extensions]\nworktreeConfig = true\n');
  append('.gitattributes', '*.txt filter=late\n');
  append('a.txt', 'one\n');
  git('add', '.');
  git('commit', '--quiet', '--message=First');
  const open = () =>
    SafeGit.open({ root, gitFolder: join(root, '.git') }, new AbortController().signal);
  return { root, git, append, open, hasRun: () => fs.existsSync(join(root, 'ran')) };
}

test.each(['.git/config', '.git/config.worktree', 'included', '.git/other/config'])(
  'a filter that appears in %s after opening does not run',
  async (file) => {
    const { root, git, append, open, hasRun } = makeRepository();
    const safe = await open();
    if (file === '.git/other/config') {
      git('clone', '--quiet', '--bare', '.', '.git/other');
      append('.git/commondir', 'other\n');
    }
    append(file, FILTER);
    append('a.txt', 'two\n');

    expect(await safe.text(['diff-index', '-p', 'HEAD'])).toContain('+two');
    await safe.text(['add', 'a.txt']);
    await safe.text(['commit', '--quiet', '--message=Second']);
    await safe.text(['switch', '--quiet', '--create=old', 'HEAD^']);
    expect(fs.readFileSync(join(root, 'a.txt'), 'utf8')).not.toContain('two');
    expect(hasRun()).toBe(false);

    git('hash-object', 'a.txt');
    expect(hasRun()).toBe(true);
  },
);

test('the copy keeps awkward settings as they were, and local ignore rules', async () => {
  const { git, append, open } = makeRepository();
  const key = 'branch.a"b\\c.d.description';
  const value = ' "x" \\ # ;\n[filter "late"]\n\tclean = é';
  git('config', key, value);
  append('.git/info/exclude', 'mine\n');
  const safe = await open();
  expect(await safe.text(['var', '-l'])).toContain(`\n${key}=${value}\n`);
  expect(await safe.ask(['check-ignore', 'mine'])).toBe('mine');
});

test('a branch that another worktree has checked out is still refused, from either side', async () => {
  const { root, git, open } = makeRepository();
  git('worktree', 'add', '--quiet', 'side');
  await expect((await open()).text(['switch', 'side'])).rejects.toThrow(/already/);
  const place = { root: join(root, 'side'), gitFolder: join(root, '.git/worktrees/side') };
  const side = await SafeGit.open(place, new AbortController().signal);
  await expect(side.text(['switch', 'main'])).rejects.toThrow(/already/);
});
