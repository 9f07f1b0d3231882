import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { builtFile } from '../../src/lib/install.js';
import { backUpDatabase, restoreDatabase } from '../../src/supervisor/update/backup.js';
import { postRpc, type TestClient } from '../support/client.js';
import { nodeScript, startJob } from '../support/jobs.js';
import { createSite } from '../support/site.js';
import { supervise } from '../support/supervised.js';
import { createCheckout } from './checkout.js';

const MAIN = 'source/supervisor/gateway-main.js';
const withMain = (code: string) =>
  readFileSync(builtFile('supervisor/gateway-main.js'), 'utf8') + code;

describe('updating a running checkout', () => {
  let site: Awaited<ReturnType<typeof createCheckout>>;
  let running: Awaited<ReturnType<typeof supervise>>;
  let client: TestClient;
  let job_id: string;
  const schemaVersion = () =>
    site.records().database.connection.pragma('user_version', { simple: true });
  const expectJobRunning = async () =>
    expect((await client.call('read_job', { job_id, yield_time_ms: 0 })).facts.status).toBe(
      'running',
    );

  beforeAll(async () => {
    site = await createCheckout();
    running = await supervise(site);
    client = await site.connect();
    const forever = nodeScript('console.log("up"); setInterval(() => {}, 1000)');
    ({ job_id } = await startJob(client, forever, 'up'));
  });

  test('--check only reports; local edits and a failed build change nothing', async () => {
    expect((await site.cli(['update'])).stdout).toBe('Gatehouse is up to date.');
    const before = { head: await site.head(), gateway: (await running.status()).gateway };
    await site.publish({ 'scripts/dev/build.mjs': 'throw new Error("does not compile")' });
    expect((await site.cli(['update', '--check'])).stdout).toContain(
      'Change scripts/dev/build.mjs',
    );

    const file = join(site.clone, '.gitignore');
    const original = readFileSync(file, 'utf8');
    writeFileSync(file, `${original}mine\n`);
    expect((await site.cli(['update'])).stderr).toContain('uncommitted changes');
    writeFileSync(file, original);

    const result = await site.cli(['update']);
    expect(result).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('does not compile'),
    });
    expect({ head: await site.head(), gateway: (await running.status()).gateway }).toEqual(before);
  });

  test('a broken commit rolls back, with the grant and the job intact and a revocation kept', async () => {
    const doomed = await site.grant();
    const before = { head: await site.head(), schema: schemaVersion() };
    // It migrates, starts, and crashes once the owner has revoked a grant.
    const flag = join(site.root, 'revoked');
    const crash = `const { existsSync } = await import('node:fs');
      setTimeout(() => { while (!existsSync(${JSON.stringify(flag)})); throw new Error('broken'); }, 0);`;
    await site.publish({
      'migrations/900-broken.sql': 'DROP TABLE wrong_pins;',
      'source/gateway/gateway.js': readFileSync(builtFile('gateway/gateway.js'), 'utf8').replace(
        /const core = .*;/,
        `$& ${crash}`,
      ),
    });
    const update = site.cli(['update']);
    await expect.poll(schemaVersion, { timeout: 60_000 }).toBe(900);
    site.records().grants.revoke([doomed.grantId], 'owner');
    writeFileSync(flag, '');

    const result = await update;
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('rolled back') });
    expect(result.stdout).toContain('Error: broken');
    expect({ head: await site.head(), schema: schemaVersion() }).toEqual(before);
    expect(site.records().database.all('SELECT * FROM wrong_pins LIMIT 0')).toEqual([]);
    expect((await postRpc(site.url, doomed.token, 'tools/list')).status).toBe(401);
    await expectJobRunning();
  });

  test('a good commit waits for a call, installs its packages, and restarts only the gateway', async () => {
    const bin = join(site.root, 'bin');
    const installs = join(site.root, 'installs');
    mkdirSync(bin);
    const pnpm = `#!/bin/sh\necho "$PWD $*" >> '${installs}'\n`;
    writeFileSync(join(bin, 'pnpm'), pnpm, { mode: 0o755 });
    site.env.PATH = bin + delimiter + site.env.PATH;
    const commit = await site.publish({
      [MAIN]: withMain('console.log("the new gateway");'),
      'pnpm-lock.yaml': 'changed',
    });

    const flag = join(site.root, 'finish');
    const script = 'setInterval(() => fs.existsSync(process.argv[1]) && process.exit(), 50)';
    const call = client.call('exec_command', {
      ...nodeScript(script, flag),
      yield_time_ms: 40_000,
    });
    await expect
      .poll(() => callAdmin(site.settings, 'status'))
      .toMatchObject({ callsInProgress: 1 });
    const update = site.cli(['update']);
    let output = '';
    update.stdout.on('data', (text) => (output += text));
    await expect.poll(() => output).toContain('Waiting for calls');
    writeFileSync(flag, '');
    expect((await call).facts.exit_code).toBe('0');

    expect((await update).exitCode).toBe(0);
    expect(await site.head()).toBe(commit);
    expect(running.output()).toContain('the new gateway');
    expect(readFileSync(installs, 'utf8')).toContain(`${site.clone} install --frozen-lockfile`);
    expect((await running.status()).pid).toBe(running.child.pid);
    expect(existsSync(join(site.clone, '.update'))).toBe(false);
    await expectJobRunning();
  });

  test('a package is told the command', async () => {
    rmSync(join(site.clone, '.git'), { recursive: true });
    expect((await site.cli(['update'])).stdout).toContain('npm install --global gatehouse-mcp');
  });
});

describe('restoring the database', () => {
  test.each([
    ['', ['kept', 'narrowed']],
    ['ALTER TABLE grants RENAME TO consents', ['kept']],
    ['ALTER TABLE grants RENAME TO consents; DROP TABLE journal', []],
  ])('revives nothing that the owner took away, after "%s"', async (migration, live) => {
    const { settings, records } = await createSite();
    const { grants, database } = records();
    const [, narrowed, revoked] = ['kept', 'narrowed', 'revoked'].map((clientName) =>
      grants.create({ clientId: 'test', clientName, scopes: ['mcp:read', 'mcp:shell'] }),
    );
    const backup = await backUpDatabase(settings.home);
    grants.narrow(narrowed, ['mcp:read']);
    grants.revoke([revoked.id], 'owner');
    database.connection.exec(migration);

    await restoreDatabase(settings.home, backup);
    expect(
      grants
        .listLive()
        .map(({ clientName }) => clientName)
        .sort(),
    ).toEqual(live);
    expect(grants.findLive(narrowed.id)?.scopes ?? []).not.toContain('mcp:shell');
  });
});
