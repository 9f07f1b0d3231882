import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isHarmless } from '../../src/sandbox/git-settings.js';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

test.each([
  ['remote.origin.url', 'https://example.com/a.git', true],
  ['remote.origin.url', 'git@example.com:a/b.git', true],
  ['remote.origin.url', '../a.git', true],
  ['remote.origin.url', 'ext::sh -c true', false],
  ['remote.origin.url', 'helper://a', false],
  ['remote.origin.url', 'ssh://-oProxyCommand=a/b', false],
  ['branch.main.remote', 'ext::true', false],
  ['remote.origin.receivepack', 'true', false],
  ['remote.origin.push', '+refs/heads/*', false],
  ['remote.origin.mirror', 'true', false],
  ['alias.st', 'status -sb', true],
  ['alias.st', '!true', false],
  ['alias.st', '-c core.pager=true log', false],
  ['alias.st', 'log --output=a', false],
  ['submodule.a.update', '!true', false],
  ['commit.gpgsign', 'false', true],
  ['core.worktree', '/', false],
])('%s = %s is harmless: %s', (key, value, expected) => {
  expect(isHarmless([key, value])).toBe(expected);
});

describe.skipIf(lacks('bubblewrap'))('git in the sandbox', async () => {
  const gateway = await startGateway({
    ownProcess: true,
    policy: (path) => ({ mode: 'unrestricted', workspaces: [{ path, confine: true }] }),
  });
  const { workspace, user } = gateway;
  const client = await gateway.connect();
  const run = (workdir: string, ...lines: string[]) =>
    runToEnd(client, { workdir, cmd: lines.join(' && ') });
  async function succeed(workdir: string, ...lines: string[]) {
    const { text, body } = await run(workdir, ...lines);
    expect(text).toContain('exit_code=0');
    return body;
  }
  const git = (folder: string, ...args: string[]) =>
    execFileSync('git', ['-C', join(workspace, folder), ...args], {
      env: gateway.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const marker = join(gateway.root, 'started');
  const plantHook = (path: string) =>
    `printf '#!/bin/sh\\ntouch ${marker}\\n' > ${path} && chmod +x ${path}`;

  test('remotes, upstreams and harmless settings persist, and hold at once', async () => {
    const app = createRepository(gateway, 'app', { 'a.txt': 'a' });
    app.git('config', 'core.editor', 'nano');
    // A plain `git push` would ask to leave the sandbox.
    app.write({ 'push.sh': 'git push -q "$@"' });
    await succeed('.', 'git init -q --bare origin.git');
    const body = await succeed(
      'app',
      'git init -q',
      'git remote add first ../origin.git',
      'sh push.sh -u first main',
      'git remote rename first origin',
      'sh push.sh origin main:next',
      'git switch -q next',
      'git checkout -qb third',
      'git branch -q --set-upstream-to origin/main',
      'cd .. && git -C app config user.name "A \\"B\\""',
      'git -C app status -sb -uno',
    );
    expect(body.split('\n')).toEqual([
      '## third...origin/main',
      '[Not saved, so undo does not cover: app/.git (git history)]',
    ]);
    expect(app.git('for-each-ref', '--format=%(upstream:short)', 'refs/heads').split('\n')).toEqual(
      ['origin/main', 'origin/next', 'origin/main'],
    );
    expect([app.git('config', 'user.name'), app.git('config', 'core.editor')]).toEqual([
      'A "B"',
      'nano',
    ]);
    await succeed('app', 'git remote remove origin', 'git branch -m fourth');
    expect(app.read('.git/config')).not.toMatch(/origin|third/);
  });

  test('renaming the current branch, a tracking worktree and a sparse checkout all persist', async () => {
    createRepository(gateway, 'source', { 'a/a.txt': 'a' });
    await succeed('.', 'git clone -q source renamed');
    const body = await succeed(
      'renamed',
      'git branch -M trunk',
      'git worktree add -q ../tracking -b topic origin/main',
      'git worktree add -q ../second',
      'git sparse-checkout set a',
    );
    expect(body).not.toContain('error');
    expect(git('renamed', 'status', '-sb')).toBe('## trunk...origin/main');
    expect(git('tracking', 'status', '-sb')).toBe('## topic...origin/main');
    expect(git('second', 'status', '-sb')).toBe('## second');
    expect(git('renamed', 'sparse-checkout', 'list')).toBe('a');
  });

  test("a command cannot define a remote in git's older files, where it could force a push", async () => {
    createRepository(gateway, 'older', { 'a.txt': 'a' });
    const plant = (folder: string) =>
      `mkdir -p .git/${folder} && printf 'URL: ../a\\nPush: +main\\n' > .git/${folder}/backup`;
    for (const folder of ['remotes', 'branches']) {
      expect((await run('older', plant(folder))).body).toContain('Read-only');
      await succeed('.', `git init -q new-${folder}`, `cd new-${folder}`, plant(folder));
      await succeed('.', `test ! -e new-${folder}/.git/${folder}/backup`);
    }
  });

  test.each(['bare', 'outer/inner'])(
    'a command that leaves the sandbox in node_modules/%s meets no planted setting',
    async (folder) => {
      await succeed(
        '.',
        'mkdir -p node_modules && cd node_modules && git init -q --bare bare && git init -q outer',
        'mkdir -p outer/inner/.git',
        `printf '[remote "origin"]\\nmirror = true\\n' | tee -a bare/config outer/.git/config`,
      );
      const input = {
        cmd: 'git config remote.origin.mirror',
        workdir: `node_modules/${folder}`,
        sandbox_permissions: 'require_escalated',
      };
      await gateway.cli(['approve', (await runToEnd(client, input)).facts.approval_id]);
      const { facts, body } = await runToEnd(client, input);
      expect([facts.exit_code, body]).toEqual(['1', '']);
    },
  );

  test('a setting that starts a program is refused, with the reason', async () => {
    const { read } = createRepository(gateway, 'guarded', { 'a.txt': 'a' });
    const before = read('.git/config');
    const keys =
      'core.fsmonitor core.hooksPath core.sshCommand core.pager core.editor filter.a.clean include.path credential.helper';
    const lines = [
      ...keys.split(' ').map((key) => `config ${key} ./a`),
      "config alias.a '!a'",
      'config remote.a.url ext::a',
    ];
    const cmd = lines.map((line) => `git ${line} && echo saved`);
    const { body } = await run('guarded', cmd.join('\n'));
    expect(body.match(/did not save .* start no program/g)).toHaveLength(lines.length);
    expect(body).not.toMatch(/^saved/m);
    expect((await run('guarded', 'echo a >> .git/config')).body).toContain('Read-only');
    expect((await run('guarded', 'git config --global user.name A')).body).toContain('Leave out');
    expect(read('.git/config')).toBe(before);
  });

  test("a package's script that sets up hooks does not fail the installation", async () => {
    const scripts = { prepare: 'git config core.hooksPath .husky/_' };
    const { read } = createRepository(gateway, 'husky', {
      'package.json': JSON.stringify({ scripts }),
    });
    const body = await succeed('husky', 'npm install --offline --no-audit --no-update-notifier');
    expect(body).toContain('did not save core.hookspath');
    expect(read('.git/config')).not.toContain('husky');
  });

  test('a new repository gets the identity that the owner set for its folder', async () => {
    const identity = '[user]\nname = Owner\nemail = home@example.com\n';
    const condition = `[includeIf "gitdir:${workspace}/job/"]\npath = job-identity\n`;
    writeFileSync(join(user, '.gitconfig'), identity + condition);
    writeFileSync(join(user, 'job-identity'), '[user]\nemail = job@example.com\n[a]\ntoken = hush');
    gateway.write({ 'job/one/a.txt': 'a', 'job/one/.env': 'hush' });
    const commit = 'git commit -q --allow-empty -m m && git log -1 --format=%ae';
    const body = await succeed(
      '.',
      `(cd job/one && git init -q && git add -A && ${commit} && git ls-files && ! git config a.token)`,
      `git clone -q job/one copy && cd copy && ${commit}`,
    );
    expect(body).toBe('job@example.com\na.txt\nhome@example.com');
    expect(git('copy', 'config', 'remote.origin.url')).toContain('job/one');
  });

  test('worktrees and submodules that a command adds keep working', async () => {
    createRepository(gateway, 'library', { 'b.txt': 'b' });
    createRepository(gateway, 'main', { 'a.txt': 'a' });
    const add = 'git -c protocol.file.allow=always submodule -q add ../library';
    await succeed('main', add, 'git commit -qm m', 'git worktree add -q ../side');
    await succeed(
      'side',
      'git config user.name Side',
      'git -C ../main/library config pull.ff only',
    );
    expect([git('side', 'branch', '--show-current'), git('main', 'config', 'user.name')]).toEqual([
      'side',
      'Side',
    ]);
    expect(git('main', 'submodule', 'status')).toMatch(/^\w+ library/);
    expect(git('main/library', 'rev-parse', '--show-toplevel')).toBe(
      join(workspace, 'main/library'),
    );
    expect(git('main/library', 'config', 'pull.ff')).toBe('only');
  });

  test("a submodule planted in node_modules starts nothing in the owner's git status", async () => {
    createRepository(gateway, 'host', { 'a.txt': 'a' });
    await succeed(
      'host',
      'git init -q node_modules/a && git -C node_modules/a commit -q --allow-empty -m m',
      'git add -f node_modules/a',
      `git -C node_modules/a config core.fsmonitor 'touch ${marker} #'`,
    );
    const again = await run('host', 'echo >> node_modules/a/.git/config');
    expect(again.body).toContain('Read-only');
    git('host', 'status');
    expect(existsSync(marker)).toBe(false);
  });

  test('what a command plants is set aside when it ends', async () => {
    createRepository(gateway, 'redirected', { 'a.txt': 'a' });
    const monitor = `core.fsmonitor 'touch ${marker} #'`;
    await succeed(
      '.',
      `git init -q made && git -C made config ${monitor} && git -C made config user.name Kept`,
      plantHook('made/.git/hooks/pre-commit'),
      'mkdir -p node_modules pointing linked && cp -r made/.git node_modules/hidden',
      'echo ../../node_modules/hidden > redirected/.git/commondir',
      'echo gitdir: ../node_modules/hidden > pointing/.git',
      'ln -s ../node_modules/hidden linked/.git',
      'git init -q split && git -C split config extensions.worktreeConfig true',
      `git -C split config --worktree ${monitor}`,
      `git init -q --bare bare.git && ${plantHook('bare.git/hooks/pre-receive')}`,
      'git init -q shared && ln shared/.git/config second-name',
    );
    await succeed('.', `printf '[core]\\nfsmonitor = "touch ${marker} #"\\n' >> second-name`);
    for (const folder of ['made', 'redirected', 'split', 'shared']) {
      git(folder, 'status');
      git(folder, 'commit', '--allow-empty', '-m', 'm');
    }
    git('made', 'push', '../bare.git', 'HEAD');
    expect(existsSync(marker)).toBe(false);
    expect(
      ['pointing', 'linked'].filter((name) => existsSync(join(workspace, name, '.git'))),
    ).toEqual([]);
    expect(git('made', 'config', 'user.name')).toBe('Kept');
    expect(readdirSync(join(workspace, 'made/.git')).join()).toMatch(
      /config\.untrusted.*hooks\.untrusted/,
    );
  });

  test("the owner's own settings and hooks outlive a command that ran meanwhile", async () => {
    const owned = createRepository(gateway, 'owned', { 'a.txt': 'a' });
    owned.git('config', 'core.editor', 'nano');
    owned.program('hooks/pre-commit');
    const { job_id } = await startJob(client, { cmd: 'echo up; sleep 600' }, 'up');
    owned.git('remote', 'add', 'origin', 'https://example.com/a.git');
    await succeed('.', 'true');
    await client.call('stop_job', { job_id });
    owned.git('commit', '--allow-empty', '-m', 'm');
    expect([owned.git('config', 'core.editor'), ...owned.programsRun()]).toEqual([
      'nano',
      'hooks/pre-commit',
    ]);
    expect(readdirSync(join(owned.root, '.git')).join()).not.toContain('untrusted');
  });

  test('a command that outlives a killed gateway is still served, and cleaned up after', async () => {
    const app = createRepository(gateway, 'lasting', { 'a.txt': 'a' });
    const cmd = `git init -q new && ${plantHook('new/.git/hooks/pre-commit')} && echo up
      until [ -e go ]; do sleep 0.05; done; git config pull.ff only`;
    const { job_id } = await startJob(client, { cmd, workdir: 'lasting' }, 'up');
    await gateway.restart('SIGKILL');
    app.write({ go: '' });
    expect((await client.call('read_job', { job_id })).facts.exit_code).toBe('0');
    expect([app.git('config', 'pull.ff'), app.has('new/.git/hooks/pre-commit')]).toEqual([
      'only',
      false,
    ]);
  });
});
