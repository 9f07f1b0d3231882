import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { startGateway } from '../support/gateway.js';
import { startInProcess } from '../support/in-process.js';
import { expectOutput, runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';
import type { Site } from '../support/site.js';

const ticking = (file: string) => `while :; do echo x >> ${file}; sleep 0.02; done`;
const post = (site: Site, path: string) => callAdmin(site.settings, path, { method: 'POST' });

/** Those of the files that grow within a short while. */
async function growing(site: Site, ...names: string[]) {
  const sizeOf = (name: string) =>
    existsSync(join(site.workspace, name)) ? readFileSync(join(site.workspace, name)).length : 0;
  const before = names.map(sizeOf);
  await sleep(300);
  return names.filter((name, index) => sizeOf(name) > before[index]);
}

describe.skipIf(process.platform === 'win32')('a pause', () => {
  for (const confine of [false, true]) {
    test.skipIf(confine && lacks('bubblewrap'))(
      `suspends whole trees with the gateway down, and holds across a restart (confine: ${confine})`,
      async () => {
        const site = await startGateway({
          ownProcess: true,
          policy: (path) => ({ workspaces: [{ path, confine }] }),
        });
        const client = await site.connect();
        await startJob(client, { cmd: `(${ticking('a')}) & echo up; ${ticking('b')}` }, 'up');
        await runToEnd(client, { cmd: `(${ticking('c')}) > /dev/null 2>&1 &` });
        const files = confine ? ['a', 'b'] : ['a', 'b', 'c'];
        await expect.poll(() => growing(site, ...files)).toEqual(files);

        await site.kill();
        expect((await site.cli(['pause'])).stdout).toContain('Jobs suspended: 1');
        expect(await growing(site, 'a', 'b', 'c')).toEqual([]);
        await site.start();
        await sleep(1000);
        expect(await growing(site, 'a', 'b', 'c')).toEqual([]);
        expect((await site.cli(['resume'])).stdout).toContain('Jobs continued: 1');
        await expect.poll(() => growing(site, ...files)).toEqual(files);
      },
    );
  }

  test('pauses timeouts, shows in replies and on the dashboard, and lets the owner stop a job', async () => {
    const site = await startInProcess();
    const client = await site.connect();
    const doomed = await startJob(client, { cmd: 'echo up; sleep 600' }, 'up');
    const timed = await startJob(client, { cmd: 'echo up; sleep 600', timeout_ms: 1500 }, 'up');
    const waiting = client.call('read_job', { job_id: timed.job_id, yield_time_ms: 2000 });
    await expect.poll(() => site.core.calls.callsInProgress).toBe(1);
    await post(site, 'pause');
    expect((await waiting).facts).toMatchObject({ status: 'running', suspended: 'true' });
    expect(JSON.stringify(await callAdmin(site.settings, 'views/jobs'))).toContain('>suspended<');
    expect(await post(site, `jobs/${doomed.job_id}/stop`)).toMatchObject({ status: 'stopped' });
    await post(site, 'resume');
    expect((await client.call('read_job', { job_id: timed.job_id })).facts.status).toBe(
      'timed_out',
    );
  });

  test('leaves the foreground program of an interactive shell in the foreground', async () => {
    const site = await startInProcess();
    const client = await site.connect();
    const shell = { argv: ['bash', '--norc', '-i'], tty: true, env: { PS1: 'ready>' } };
    const { job_id } = await startJob(client, shell, 'ready>');
    await client.call('write_stdin', { job_id, chars: 'sed s/^/got:/\n' });
    for (const path of ['pause', 'resume', 'pause', 'resume']) await post(site, path);
    await client.call('write_stdin', { job_id, chars: 'line\n' });
    expect(await expectOutput(client, job_id, 'got:line')).not.toContain('Stopped');
  });

  test('catches the jobs that are just starting', async () => {
    const site = await startInProcess();
    const client = await site.connect();
    await runToEnd(client, { cmd: 'true' });
    const files = Array.from({ length: 8 }, (_, index) => `f${index}`);
    const starts = files.map((file) =>
      client.call('exec_command', { cmd: ticking(file), yield_time_ms: 0 }),
    );
    await Promise.race(starts);
    await post(site, 'pause');
    const replies = await Promise.all(starts);
    expect(await growing(site, ...files)).toEqual([]);
    await post(site, 'resume');
    const started = files.filter((_, index) => replies[index].facts.error !== 'paused');
    await expect.poll(() => growing(site, ...files)).toEqual(started);
  });
});
