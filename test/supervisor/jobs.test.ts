import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { temporaryFolder } from '../support/cleanup.js';
import { startGateway } from '../support/gateway.js';
import { isAlive, nodeScript, startJob } from '../support/jobs.js';
import { createSite, type Site } from '../support/site.js';
import { supervise } from '../support/supervised.js';

async function startEndlessJob(site: Site) {
  const script = nodeScript('console.log(`pid ${process.pid}.`); setInterval(() => {}, 1000)');
  const { output } = await startJob(await site.connect(), script, 'pid \\d+\\.');
  return Number(/pid (\d+)/.exec(output)?.[1]);
}

describe.skipIf(process.platform === 'win32')('jobs', () => {
  test('outlive a restart and SIGTERM, and end with stop or Ctrl-C', async () => {
    const site = await createSite();
    const first = await supervise(site);
    const kept = await startEndlessJob(site);
    expect((await site.cli(['restart'])).exitCode).toBe(0);
    first.child.kill('SIGTERM');
    expect((await first.child).exitCode).toBe(0);
    expect(isAlive(kept)).toBe(true);
    expect((await site.cli(['stop'])).stdout).toContain('Jobs ended: 1');
    expect(isAlive(kept)).toBe(false);

    const second = await supervise(site);
    const ended = await startEndlessJob(site);
    second.child.kill('SIGINT');
    expect((await second.child).exitCode).toBe(0);
    expect(isAlive(ended)).toBe(false);
  });

  test('keep the computer awake while they run, if the owner asks', async () => {
    const bin = temporaryFolder();
    const held = join(bin, 'held');
    function installInhibitor(script: string) {
      for (const name of ['systemd-inhibit', 'caffeinate']) {
        writeFileSync(join(bin, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
      }
    }
    const skipOptions = 'while [ "${1#-}" != "$1" ]; do shift; done';
    installInhibitor(`${skipOptions}; touch '${held}'; "$@"; rm '${held}'`);
    const env = { GATEHOUSE_KEEP_AWAKE: 'true', PATH: bin + delimiter + process.env.PATH };
    const gateway = await startGateway({ ownProcess: true, env });

    const job = await startEndlessJob(gateway);
    await expect.poll(() => existsSync(held)).toBe(true);
    await gateway.kill();
    await expect.poll(() => existsSync(held)).toBe(false);
    await gateway.start();
    await expect.poll(() => existsSync(held)).toBe(true);
    process.kill(job);
    await expect.poll(() => existsSync(held)).toBe(false);

    installInhibitor('echo Access denied >&2; exit 1');
    await startEndlessJob(gateway);
    const warning = { state: 'warning', summary: expect.stringContaining('Access denied') };
    await expect
      .poll(() => callAdmin(gateway.settings, 'health'))
      .toContainEqual(expect.objectContaining(warning));
  });

  test('serve can be stopped, but not restarted or joined by a second instance', async () => {
    const gateway = await startGateway({ ownProcess: true });
    const job = await startEndlessJob(gateway);
    expect((await gateway.cli(['restart'])).stderr).toContain('needs the supervisor');
    expect((await gateway.cli(['start'])).stderr).toContain('already running');
    expect((await gateway.cli(['stop'])).stdout).toContain('has stopped');
    expect([job, gateway.pid() as number].filter(isAlive)).toEqual([]);
  });
});
