import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from 'node-pty';
import { describe, expect, test } from 'vitest';
import { builtFile } from '../../src/lib/install.js';
import { onCleanUp, temporaryFolder } from '../support/cleanup.js';
import { createSite } from '../support/site.js';
import { supervise } from '../support/supervised.js';

/** A computer without bubblewrap, whose only programs are stubs that record their calls. */
async function createBareSite({ uid = 0, manager = 'apt-get', works = true, confine = true } = {}) {
  const programs = temporaryFolder();
  const calls = join(programs, 'calls');
  const stub = (name: string, body: string) =>
    writeFileSync(join(programs, name), `#!/bin/sh\n${body}`, { mode: 0o755 });
  const installs = works
    ? `case "$*" in *bubblewrap*) /bin/ln -s /bin/true ${programs}/bwrap; esac`
    : 'exit 1';
  stub(manager, `echo "${manager} $*" >> ${calls}\n${installs}`);
  stub('sudo', `printf 'sudo ' >> ${calls}; exec "$@"`);
  symlinkSync(process.execPath, join(programs, 'node'));
  writeFileSync(
    join(programs, 'uid.cjs'),
    `if (process.argv.length > 2) process.getuid = () => ${uid};`,
  );
  const site = await createSite({ policy: (path) => ({ workspaces: [{ path, confine }] }) });
  Object.assign(site.env, { PATH: programs, NODE_OPTIONS: `--require ${programs}/uid.cjs` });
  return { ...site, calls: () => (existsSync(calls) ? readFileSync(calls, 'utf8') : '') };
}

describe.skipIf(process.platform !== 'linux')('without bubblewrap', () => {
  test.each([
    [{}, 'apt-get update\napt-get install -y bubblewrap\n', 'bubblewrap is installed'],
    [{ manager: 'dnf', works: false }, 'dnf install -y bubblewrap\n', 'every command asks'],
    [{ uid: 1000 }, '', 'sudo apt-get install -y bubblewrap'],
    [{ confine: false }, '', 'is running'],
  ])('an unattended start with %j', async (options, calls, message) => {
    const site = await createBareSite(options);
    const { output } = await supervise(site);
    expect([site.calls(), output()]).toEqual([calls, expect.stringContaining(message)]);
  });

  test.each([
    [1000, 'y', 'sudo apt-get update\nsudo apt-get install -y bubblewrap\n'],
    [0, 'n', ''],
  ])('in a terminal, start asks account %i, which answers %s', async (uid, key, calls) => {
    const site = await createBareSite({ uid });
    const terminal = spawn(process.execPath, [builtFile('main.js'), 'start'], {
      cols: 200,
      env: site.env,
    });
    let output = '';
    terminal.onData((text) => (output += text));
    const ended = new Promise((resolve) => terminal.onExit(resolve));
    onCleanUp(() => (terminal.kill('SIGINT'), ended));
    await expect.poll(() => output).toContain('Install bubblewrap');
    terminal.write(key);
    await expect.poll(() => output).toContain('Next:');
    expect(site.calls()).toBe(calls);
  });

  test('setup has a step for it', async () => {
    const site = await createBareSite();
    expect((await site.cli(['setup', '--check'])).stdout).toMatch(/optional +Sandbox/);
    expect(site.calls()).toBe('');
    await site.cli(['setup', '--yes', '--tunnel', 'none', '--no-service', '--no-start']);
    expect(site.calls()).toContain('install -y bubblewrap');
  });
});
