import {
  existsSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import type { JobRequest } from '../../src/jobs/launcher.js';
import { builtFile } from '../../src/lib/install.js';
import { createOwnTemporaryFolder } from '../../src/os/own-temporary.js';
import { PathGuard } from '../../src/policy/guard.js';
import { folderRules } from '../../src/sandbox/folder-rules.js';
import { accessTo } from '../../src/sandbox/access.js';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { startInProcess } from '../support/in-process.js';
import { runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

function put(path: string, content = 'hush') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o755 });
  return path;
}

/** One line that tries each of these, and a function that picks those that succeeded. */
function trying(lines: string[]) {
  const cmd = lines.map((line, at) => `(${line}) > /dev/null 2>&1 && echo ${at}`).join('\n');
  const pick = (output: string) => lines.filter((_, at) => output.split('\n').includes(String(at)));
  return { cmd, pick };
}

describe.skipIf(lacks('bubblewrap'))('what the owner allows a command', async () => {
  const user = temporaryFolder();
  const temporary = join(user, 'tmp');
  mkdirSync(temporary);
  const useHome = () => void vi.stubEnv('HOME', user).stubEnv('TMPDIR', temporary);
  const site = await startInProcess({
    policy: (path) => ({ workspaces: [{ path, confine: true }] }),
  });
  beforeEach(useHome);
  const { grantId } = await site.grant();

  async function run(
    command: string,
    sandbox?: JobRequest['sandbox'],
    path = '.',
    waitMs = 40_000,
  ) {
    const workdir = site.core.policy.current().guard.resolve({ path, access: 'write' });
    return site.core.jobs.run({ grantId, command, workdir, sandbox }, waitMs);
  }
  async function expectOnly(paths: object, allowed: string[], refused: string[]) {
    const { cmd, pick } = trying([...allowed, ...refused]);
    const { output } = await run(cmd, { read: [], write: [], hosts: [], ...paths });
    expect(pick(output.text)).toEqual(allowed);
  }

  test('a folder opens without its secrets, and a secret opens by name', async () => {
    const [note, secret, key] = ['docs/note', 'docs/.env', '.ssh/id_rsa'].map((name) =>
      put(join(user, name)),
    );
    site.write({ '.env': 'hush', 'b.env': 'hush' });
    const docs = dirname(note);
    await expectOnly(
      { read: [docs] },
      [`cat ${note}`],
      [`touch ${note}`, `cat ${secret}`, `cat ${key}`],
    );
    await expectOnly(
      { write: [docs] },
      [`touch ${docs}/new`],
      [`cat ${secret}`, `echo > ${secret}`],
    );
    await expectOnly(
      { read: [dirname(key), join(site.workspace, '.env'), site.workspace] },
      [`cat ${key}`, 'cat .env', 'touch made'],
      [`touch ${key}`, 'echo >> .env', 'cat b.env', `cat ${note}`],
    );
    await expectOnly({}, ['true'], ['cat .env', `cat ${key}`]);
    symlinkSync(dirname(key), join(user, 'swapped'));
    await expectOnly({ read: [join(user, 'swapped')] }, ['true'], [`cat ${key}`]);
  });

  test("no permission covers Gatehouse's state, code or temporary files", async () => {
    const { policy, adminKey } = site.settings.home;
    const frozen = put(join(createOwnTemporaryFolder(), 'config'));
    const refused = [policy, adminKey, builtFile('main.js'), frozen].flatMap((path) => [
      `cat ${path}`,
      `test -w ${path}`,
    ]);
    refused.push(
      `test -w ${process.execPath}`,
      `mv ${site.home} ${site.root}/moved`,
      `mv ${temporary} ${user}/moved`,
    );
    const write = [site.root, user, site.home, policy, builtFile('main.js'), frozen];
    await expectOnly({ write }, [`touch ${site.root}/new`, `touch ${temporary}/new`], refused);
  });

  // Judged by its rules alone, since a real command would scan all of this computer's system folders.
  test("a permission for the whole disk opens neither the home folder nor Gatehouse's own", () => {
    const own = site.core.policy.current().guard.ownPaths;
    const guard = new PathGuard([{ path: '/', access: 'write', deny: [], allow: [] }], own);
    const permissions = { read: [], write: ['/'], hosts: [] };
    const places = { root: site.workspace, scratch: temporary, own, programs: [], read: [] };
    const { rules } = folderRules({ ...places, permissions }, guard);
    const paths = ['/usr', realpathSync(process.execPath), user, site.home, builtFile('main.js')];
    expect(paths.map((path) => accessTo(rules, path)).join(' ')).toBe(
      'write read hidden hidden hidden',
    );
  });

  test('nothing that a confined command planted runs in a push from outside', async () => {
    const app = createRepository(site, 'app', { 'a.txt': 'a' });
    const bare = join(site.root, 'origin.git');
    app.git('init', '--quiet', '--bare', bare);
    app.git('remote', 'add', 'origin', bare);
    app.git('config', 'core.hooksPath', '.husky');
    const marker = join(site.root, 'started');
    const plant = (path: string) =>
      `printf '#!/bin/sh\\ntouch ${marker}\\n' > ${path}; chmod +x ${path}`;
    const { job } = await run(
      `mkdir .husky; ${plant('.husky/pre-push')}
      git clone -q . ../cloned; git -C ../cloned remote set-url origin ${bare}; ${plant('../cloned/.git/hooks/pre-push')}
      git init -q --bare node_modules/a.git; ${plant('node_modules/a.git/hooks/pre-receive')}
      git remote add other node_modules/a; touch ready; sleep 600`,
      undefined,
      'app',
      0,
    );
    await expect.poll(() => app.has('ready')).toBe(true);
    const pushes =
      'git push -q origin main; git -C ../cloned push -q origin main:second; git push other main';
    const { output } = await run(pushes, 'outside', 'app');
    await site.core.jobs.stop(job);
    expect(existsSync(marker)).toBe(false);
    expect(app.git('-C', bare, 'branch', '--format=%(refname:short)')).toBe('main\nsecond');
    expect(output.text).toMatch(/skipped the hook pre-push[^]*could have prepared this remote/);
  });

  test("the owner's own hooks do run outside", async () => {
    const app = createRepository(site, 'hooked', { 'a.txt': 'a' });
    app.program('hooks/pre-commit');
    symlinkSync(
      put(join(app.root, 'editable'), '#!/bin/sh\nexit 1'),
      join(app.root, '.git/hooks/commit-msg'),
    );
    const { job } = await run(
      'git -c user.name=A -c user.email=a@b commit --allow-empty -m m',
      'outside',
      'hooked',
    );
    expect([job.exitCode, ...app.programsRun()]).toEqual([0, 'hooks/pre-commit']);
  });
});

describe.skipIf(lacks('bubblewrap'))('the home folder', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const { user, workspace } = gateway;
  const client = await gateway.connect();
  const confine = (path: string) =>
    gateway.setPolicy({ mode: 'unrestricted', workspaces: [{ path, confine: true }] });
  async function succeeding(lines: string[]) {
    const { cmd, pick } = trying(lines);
    return pick((await runToEnd(client, { cmd })).body);
  }

  test('tools under its version managers run, and their credentials stay closed', async () => {
    confine(workspace);
    const folders =
      '.nvm/versions/node/v1/bin .volta/bin .pyenv/shims .rustup/toolchains/a/bin .asdf/shims .sdkman/candidates/a/bin .local/share/mise/shims .local/share/fnm/a/bin';
    const tools = folders.split(' ').map((folder) => put(join(user, folder, 'tool'), '#!/bin/sh'));
    mkdirSync(join(user, '.local/state/fnm_multishells'), { recursive: true });
    symlinkSync(join(user, '.local/share/fnm/a'), join(user, '.local/state/fnm_multishells/1'));
    const allowed = [
      ...tools,
      '~/.local/state/fnm_multishells/1/bin/tool',
      `cat ${put(join(user, '.tool-versions'))}`,
    ];
    const refused = [
      `cat ${put(join(user, '.cargo/credentials.toml'))}`,
      `cat ${put(join(user, '.config/mise/config.toml'), '[env]\nA = "hush"')}`,
      `touch ${tools[0]}`,
    ];
    expect(await succeeding([...allowed, ...refused])).toEqual(allowed);
  });

  test('as a workspace, it takes no autostart file', async () => {
    confine(user);
    put(join(user, '.bashrc'), '');
    symlinkSync(put(join(user, 'dotfiles/zshrc'), ''), join(user, '.zshrc'));
    const refused = [
      'echo a >> ~/.bashrc',
      'echo a >> ~/dotfiles/zshrc',
      'touch ~/.config/autostart/a.desktop',
      'mkdir -p ~/.config/systemd/user',
      'touch ~/.ssh/authorized_keys',
      'touch ~/.volta/bin/git',
    ];
    expect(await succeeding(['mkdir ~/project', ...refused])).toEqual(['mkdir ~/project']);

    const cmd = 'echo a > ~/.zshenv; rm ~/.zshrc; echo a > ~/.zshrc; mkdir ~/.config/fish';
    await runToEnd(client, { cmd });
    expect(['.zshenv', '.config/fish'].filter((name) => existsSync(join(user, name)))).toEqual([]);
    expect(readlinkSync(join(user, '.zshrc'))).toBe(join(user, 'dotfiles/zshrc'));
    await startJob(client, { cmd: 'echo a > ~/.zlogin; echo up; sleep 600' }, 'up');
    await expect.poll(() => existsSync(join(user, '.zlogin'))).toBe(false);
  });
});
