import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DAY, MINUTE } from '../../src/lib/durations.js';
import { startGateway } from '../support/gateway.js';
import { createRepository } from '../support/git.js';
import { runToEnd } from '../support/jobs.js';
import { lacks } from '../support/needs.js';

describe.skipIf(lacks('bubblewrap'))('under bubblewrap', async () => {
  const gateway = await startGateway({
    ownProcess: true,
    policy: (path) => ({ workspaces: [{ path, confine: true }] }),
  });
  const client = await gateway.connect();

  test('a variable may have 120 KB, and not 128', async () => {
    const run = (kilobytes: number) =>
      runToEnd(client, { cmd: `touch ${kilobytes}`, env: { BIG: 'x'.repeat(kilobytes * 1024) } });
    expect((await run(120)).facts.exit_code).toBe('0');
    expect((await run(128)).text).toMatch(/^error=not_started.*\n.*too long.*file/);
    expect(existsSync(`${gateway.workspace}/128`)).toBe(false);
  });

  test('a committed secret stays readable only up to 1 MB', async () => {
    const megabyte = 'x'.repeat(1024 * 1024);
    createRepository(gateway, 'app', { 'fits.key': megabyte, 'over.key': `${megabyte}x` });
    const cmd = 'for name in fits over; do cat app/$name.key 2> /dev/null | wc -c; done';
    expect((await runToEnd(client, { cmd })).body.trim()).toBe('1048576\n0');
  });

  test('the temporary folder goes after a week unused', async () => {
    const old = (await runToEnd(client, { cmd: 'echo $TMPDIR' })).body.trim();
    // Folders are looked at in order of name, so this one has had its turn when the other goes.
    const recent = old.slice(0, -1);
    mkdirSync(recent);
    utimesSync(recent, new Date(), new Date(Date.now() - 7 * DAY + 5 * MINUTE));
    utimesSync(old, new Date(), new Date(Date.now() - 7 * DAY - 1));
    await gateway.restart();
    await expect.poll(() => existsSync(old)).toBe(false);
    expect(existsSync(recent)).toBe(true);
  });

  test('with 2,501 secrets to hide, the command does not run', async () => {
    gateway.write(Object.fromEntries(Array.from({ length: 2501 }, (_, n) => [`${n}.key`, ''])));
    const { facts, body } = await runToEnd(client, { cmd: 'touch ran' });
    expect(facts.error).toBe('too_many_secrets');
    expect(body).toContain('over 2500 paths');
    expect(existsSync(`${gateway.workspace}/ran`)).toBe(false);
  });
});
