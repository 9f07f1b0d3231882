import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAttempt } from '../../../src/supervisor/service/attempt.js';
import {
  installService,
  isServiceInstalled,
  serviceCheck,
  uninstallService,
} from '../../../src/supervisor/service/service.js';
import { supervise } from '../../support/supervised.js';
import { isAlive } from '../../support/jobs.js';
import { createServiceSite } from './stand-ins.js';

test.each(['linux', 'darwin', 'win32'] as const)(
  'on %s it installs, starts once, and uninstalls keeping the data',
  async (platform) => {
    const site = await createServiceSite();
    const { settings } = site;
    const check = serviceCheck(settings, platform);
    expect(await check.run()).toBeUndefined();

    const { file, wasStarted } = await installService(settings, platform);
    expect(wasStarted).toBe(true);
    const client = await site.connect();
    expect((await client.call('workspace_info')).text).toContain(site.workspace);
    expect(await check.run()).toMatchObject({ state: 'ok' });

    const before = await site.status();
    expect(await installService(settings, platform)).toMatchObject({ wasStarted: false });
    expect(await site.status()).toEqual(before);

    expect(await uninstallService(settings, platform)).toBe(true);
    expect(await site.status()).toBeUndefined();
    expect([site.isRegistered(), existsSync(file)]).toEqual([false, false]);
    expect(await isServiceInstalled(settings, platform)).toBe(false);
    expect(await check.run()).toBeUndefined();
    expect(site.records().grants.findLive(client.grantId)).toBeDefined();
    expect(await uninstallService(settings, platform)).toBe(false);
  },
);

test("it finds the profile's tools, outlasts a crash, keeps jobs on SIGTERM, and stays stopped", async () => {
  const site = await createServiceSite();
  mkdirSync(join(site.user, 'tools'));
  writeFileSync(join(site.user, 'tools', 'own-tool'), '#!/bin/sh\necho found\n', { mode: 0o755 });
  writeFileSync(join(site.user, '.bash_profile'), 'export PATH="$HOME/tools:$PATH"\n');
  const env = { GATEHOUSE_LOG_LEVEL: 'debug' };
  const installed = await site.cli(['service', 'install'], { env });
  expect(installed.stdout).toContain('Gatehouse is running');
  expect(installed.stderr).toContain('The service will not see GATEHOUSE_LOG_LEVEL.');

  const client = await site.connect();
  expect((await client.call('exec_command', { cmd: 'own-tool' })).body).toContain('found');
  const { facts } = await client.call('exec_command', { cmd: 'sleep 600', yield_time_ms: 250 });
  const job = { job_id: facts.job_id, yield_time_ms: 250 };

  const crashed = Number((await site.status())?.pid);
  process.kill(crashed, 'SIGKILL');
  await expect.poll(() => isAlive(crashed)).toBe(false);
  await expect
    .poll(async () => (await site.status())?.gateway.state, { timeout: 90_000 })
    .toBe('up');

  process.kill(site.runnerPid(), 'SIGTERM');
  await expect.poll(site.isRunnerAlive).toBe(false);
  expect(await site.status()).toBeUndefined();
  expect((await site.cli(['service', 'install'])).exitCode).toBe(0);
  expect((await client.call('read_job', job)).facts.status).toBe('running');

  await site.cli(['stop']);
  await expect.poll(site.isRunnerAlive).toBe(false);
  expect(await site.status()).toBeUndefined();
});

test('a failed start is reported with its cause, and "stop" ends the retries', async () => {
  const site = await createServiceSite();
  writeFileSync(site.settings.home.policy, 'mode: careless\n');
  const { exitCode, stderr } = await site.cli(['service', 'install']);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/did not start[^]*policy\.yaml/);
  expect(await serviceCheck(site.settings).run()).toMatchObject({
    state: 'fault',
    summary: expect.stringContaining('policy.yaml'),
  });
  expect(site.isRunnerAlive()).toBe(true);

  await site.cli(['stop']);
  await expect.poll(site.isRunnerAlive).toBe(false);
  expect(readAttempt(site.settings.home)).toBeUndefined();
});

test('it leaves a run by hand alone, and the check notices what would stop the next start', async () => {
  const site = await createServiceSite();
  const { child } = await supervise(site);
  // launchd starts an agent as soon as it is loaded.
  await installService(site.settings, 'darwin');
  await expect.poll(site.isRunnerAlive).toBe(false);

  const check = serviceCheck(site.settings, 'darwin');
  const record = join(site.settings.home.root, 'service.json');
  const [, ...rest] = JSON.parse(readFileSync(record, 'utf8'));
  writeFileSync(record, JSON.stringify(['/bin/sh', ...rest]));
  expect(await check.run()).toMatchObject({ state: 'warning' });
  writeFileSync(record, JSON.stringify([join(site.root, 'old-node'), ...rest]));
  expect((await check.run())?.summary).toContain('old-node, which is gone');
  rmSync(site.managerState('command'));
  expect((await check.run())?.summary).toContain('removed or disabled');

  expect(await uninstallService(site.settings, 'darwin')).toBe(true);
  expect((await site.status())?.pid).toBe(child.pid);
});
