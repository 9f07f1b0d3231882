import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { spawn } from 'node-pty';
import { expect, test } from 'vitest';
import { startGateway } from '../../src/gateway/gateway.js';
import { builtFile } from '../../src/lib/install.js';
import { Backups } from '../../src/store/backups.js';
import { onCleanUp } from '../support/cleanup.js';
import { connectClient, postRpc } from '../support/client.js';
import { createSite, type Site } from '../support/site.js';

const limits = { backupDelayMs: 0, backupEveryMs: 0 };

async function backUp({ settings }: Site) {
  const backups = new Backups(settings.home, settings.limits);
  await backups.renewIfDue(new AbortController().signal);
  return backups.problem;
}

function damage(site: Site) {
  site.closeRecords();
  const damaged = readFileSync(site.settings.home.database).fill(0x55, 4096, 16_384);
  writeFileSync(site.settings.home.database, damaged);
  return damaged;
}

test('a restore keeps the history and the damaged file, and revives no right', async () => {
  const site = await createSite({ limits, policy: { mode: 'ask' } });
  const { token, grantId } = await site.grant();
  const first = await startGateway(site.settings);
  const client = await connectClient(site.url, token);
  const write = () => client.call('write_file', { path: 'a.txt', content: 'a' });
  first.core.gate.approvals.decide((await write()).facts.approval_id, 'approved', 'dashboard');
  await expect.poll(() => existsSync(site.settings.home.backup)).toBe(true);
  expect(await backUp(site)).toBeUndefined();
  expect(statSync(site.settings.home.backup).mode & 0o777).toBe(0o600);

  expect((await write()).isError).toBe(false);
  first.core.grants.revoke([grantId], 'owner');
  first.core.gate.pause.set(true);
  await first.stop();
  const damaged = damage(site);
  expect(await backUp(site)).toBe('the database is damaged');
  expect((await site.cli(['doctor'])).stdout).toContain('gatehouse doctor --restore-backup');

  const { stdout, exitCode } = await site.cli(['doctor', '--restore-backup']);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Lost: [^]*revoked \(1\)/)]);
  expect(readFileSync(/kept as (.+)\.$/m.exec(stdout)?.[1] ?? '').equals(damaged)).toBe(true);
  const second = await startGateway(site.settings);
  onCleanUp(() => second.stop());
  expect((await postRpc(site.url, token, 'tools/list')).status).toBe(401);
  expect(second.core.gate.pause.isOn()).toBe(true);
  expect(second.core.database.all('SELECT 1 FROM approvals')).toEqual([]);
  expect(site.journal().map(({ tool }) => tool)).toEqual(
    expect.arrayContaining(['grant_created', 'backup_restored']),
  );
});

test('doctor offers the restore in a terminal', async () => {
  const site = await createSite({ limits });
  await site.grant();
  await backUp(site);
  damage(site);
  const terminal = spawn(process.execPath, [builtFile('main.js'), 'doctor'], {
    env: site.env,
    cols: 300,
  });
  onCleanUp(() => terminal.kill());
  let output = '';
  terminal.onData((text) => (output += text));
  await expect.poll(() => output, { timeout: 40_000 }).toContain('Restore the backup of');
  terminal.write('y');
  await expect.poll(() => output).toContain('Restored the backup of');
});

test('neither a sound database nor a damaged backup is restored', async () => {
  const site = await createSite({ limits });
  await site.grant();
  await backUp(site);
  const restore = async () => (await site.cli(['doctor', '--restore-backup'])).stderr;
  expect(await restore()).toContain('is sound');
  const damaged = damage(site);
  writeFileSync(site.settings.home.backup, damaged);
  expect(await restore()).toContain('missing or damaged');
  expect(readFileSync(site.settings.home.database).equals(damaged)).toBe(true);
});

test('a database that was started afresh does not replace the backup of the old one', async () => {
  const site = await createSite({ limits });
  await site.grant();
  await backUp(site);
  const old = readFileSync(site.settings.home.backup);
  site.closeRecords();
  rmSync(site.settings.home.database);
  site.records();
  await backUp(site);
  const folder = dirname(site.settings.home.backup);
  const [, superseded] = readdirSync(folder).toSorted();
  expect(readFileSync(join(folder, superseded)).equals(old)).toBe(true);
});
