import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { connectClient, postRpc, type TestClient } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { startInProcess } from '../support/in-process.js';
import { isAlive, nodeScript, runToEnd, startJob } from '../support/jobs.js';
import { lacks } from '../support/needs.js';
import type { Site } from '../support/site.js';
import { canMountIn, fillDisk, freeBytes } from '../support/small-disk.js';
import { supervise } from '../support/supervised.js';

const DISK = { diskMegabytes: 32 };
const FILLER = `
  const file = fs.openSync('filler', 'a');
  const block = Buffer.alloc(1 << 20);
  console.log('pid', process.pid);
  for (;;) try { fs.writeSync(file, block); } catch {}`;

/** A job that takes every byte as soon as it is free. */
async function startFiller(site: Site, client: TestClient) {
  const { job_id, output } = await startJob(client, nodeScript(FILLER), 'pid \\d+');
  await expect.poll(() => freeBytes(site.root)).toBe(0);
  return { job_id, pid: Number(/\d+/.exec(output)) };
}

async function cli(site: Site, ...args: string[]) {
  const { stdout, stderr, exitCode } = await site.cli(args);
  expect([args, stderr, exitCode]).toEqual([args, '', 0]);
  return stdout;
}

/** Without the test's own connection to the database, which would keep its files in place. */
async function newToken(site: Site) {
  const { grantId, token } = await site.grant();
  site.closeRecords();
  return { grantId, token };
}

describe.runIf(canMountIn(import.meta.filename))('on a full disk', () => {
  test('reads, sign-in and every way to stop work while jobs refill it, even with the reserve low', async () => {
    const site = await startInProcess(DISK);
    site.write({ 'a.txt': 'kept', 'b.txt': 'unread' });
    const client = await site.connect();
    const sleeper = await startJob(client, { cmd: 'echo up; sleep 600' }, 'up');
    const filler = await startFiller(site, client);
    const padding = { kind: 'call', tool: 'padding', arguments: 'x '.repeat(450) } as const;
    expect(() => {
      for (let count = 0; count < 2000; count++) site.core.journal.record(padding);
    }).toThrow('The disk is full');

    expect((await client.call('read_file', { path: 'b.txt' })).body).toBe('unread');
    expect(
      (await client.call('read_job', { job_id: filler.job_id, offset: 0, yield_time_ms: 0 })).body,
    ).toContain('pid');
    const write = await client.call('write_file', { path: 'c.txt', content: 'c' });
    expect(write.facts.error).toBe('disk_full');
    const link = JSON.parse(await cli(site, 'dashboard', '--json')).url as string;
    const signIn = await fetch(`${site.settings.adminUrl}/dashboard/session`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', origin: site.settings.adminUrl },
      body: JSON.stringify({ code: link.split('=')[1] }),
    });
    expect(await signIn.json()).toHaveProperty('token');
    // More rounds than the write-ahead log holds.
    for (let round = 0; round < 200; round++) site.core.gate.pause.set(round % 2 === 0);
    const stopped = callAdmin(site.settings, `jobs/${sleeper.job_id}/stop`, { method: 'POST' });
    expect(await stopped).toMatchObject({ status: 'stopped' });
    expect((await client.call('stop_job', { job_id: filler.job_id })).facts.status).toBe('stopped');
    expect(site.journal({ tool: 'stop_job', outcome: 'ok' })).toHaveLength(2);

    expect(site.journal({ tool: 'read_file' })).toEqual([]);
    expect(site.journal({ tool: 'journal_delayed' })).toMatchObject([{ outcome: 'running' }]);
    rmSync(join(site.workspace, 'filler'));
    await expect
      .poll(() => site.journal({ tool: 'journal_delayed' }))
      .toMatchObject([{ outcome: 'ok' }]);
    expect(site.journal({ tool: 'read_file' })).toHaveLength(1);
  });

  test('a pause and a revocation work with the gateway down, and hold once it has started', async () => {
    const site = await startGateway({ ...DISK, ownProcess: true });
    const [owner, other] = [await newToken(site), await newToken(site)];
    const filler = await startFiller(site, await connectClient(site.url, owner.token));
    const answerTo = ({ token }: typeof owner) =>
      postRpc(site.url, token, 'tools/call', { name: 'workspace_info', arguments: {} });

    await site.kill('SIGTERM');
    expect(await cli(site, 'revoke', '--grant', other.grantId)).toContain('Revoked');
    const { child } = await supervise(site);
    expect([(await answerTo(owner)).status, (await answerTo(other)).status]).toEqual([200, 401]);
    child.kill('SIGTERM');
    await child;
    expect(await cli(site, 'pause')).toContain('Jobs suspended: 1');
    await site.start();
    expect(await (await answerTo(owner)).text()).toContain('error=paused');
    await site.kill();
    await cli(site, 'resume');
    expect(await cli(site, 'revoke', '--all')).toContain(owner.grantId);
    expect(isAlive(filler.pid)).toBe(false);
    await site.start();
    expect((await answerTo(owner)).status).toBe(401);
    expect(await cli(site, 'journal')).toMatch(/grant_revoked[^]*pause[^]*resume[^]*grant_revoked/);
  }, 120_000);

  for (const confine of [false, true]) {
    test.skipIf(confine && lacks('bubblewrap'))(
      `rm deletes while a job refills it, and as the first command of all (confine: ${confine})`,
      async () => {
        const site = await startInProcess({
          ...DISK,
          policy: (path) => ({ workspaces: [{ path, confine }] }),
        });
        const client = await site.connect();
        const remove = async (name: string) => {
          const input = { cmd: `rm ${name}`, request_id: name };
          let reply = await runToEnd(client, input);
          if (reply.facts.approval_id) {
            await cli(site, 'approve', reply.facts.approval_id);
            reply = await runToEnd(client, input);
          }
          expect(reply.text).toContain('exit_code=0');
          expect(existsSync(join(site.workspace, name))).toBe(false);
        };
        site.write({ a: 'a'.repeat(1 << 20), b: 'b' });
        fillDisk(join(site.workspace, 'big'));
        await remove('big');
        const { job_id } = await startFiller(site, client);
        for (const name of ['a', 'b']) await remove(name);
        await expect.poll(() => freeBytes(site.root)).toBe(0);
        await client.call('stop_job', { job_id });
      },
    );
  }

  test('a write fails whole, and delete_path frees the space', async () => {
    const site = await startInProcess(DISK);
    site.write({ 'a.txt': 'kept' });
    const client = await site.connect();
    await client.call('read_file', { path: 'a.txt' });
    fillDisk(join(site.workspace, 'big'));
    const content = 'x'.repeat(300 * 1024);
    for (const change of [
      { path: 'b.txt' },
      { path: 'a.txt', mode: 'overwrite' },
      { path: 'a.txt', mode: 'append' },
    ]) {
      expect((await client.call('write_file', { ...change, content })).facts.error).toBe(
        'disk_full',
      );
    }
    expect(readFileSync(join(site.workspace, 'a.txt'), 'utf8')).toBe('kept');
    expect(readdirSync(site.workspace).toSorted()).toEqual(['a.txt', 'big']);

    expect((await client.call('delete_path', { path: 'big' })).text).toContain('permanent=true');
    const remove = () => client.call('delete_path', { path: 'big', permanent: true });
    await cli(site, 'approve', (await remove()).facts.approval_id);
    expect((await remove()).isError).toBe(false);
    expect((await client.call('write_file', { path: 'b.txt', content })).isError).toBe(false);
  });

  test('jobs that end keep their exit codes with no gateway, and stop does not hang', async () => {
    const site = await startGateway({ ...DISK, ownProcess: true });
    const client = await site.connect();
    const jobs = [];
    for (const code of [3, 4]) {
      const cmd = `echo pid $$; until [ -e go ]; do sleep 0.05; done; seq 9999; exit ${code}`;
      jobs.push(await startJob(client, { cmd }, 'pid \\d+'));
    }
    fillDisk(join(site.root, 'filler'));
    await site.kill();
    writeFileSync(join(site.workspace, 'go'), '');
    for (const { output } of jobs) await expect.poll(() => isAlive(output.slice(4))).toBe(false);
    await cli(site, 'stop');
    await site.start();
    for (const [index, { job_id }] of jobs.entries()) {
      const { facts, body } = await client.call('read_job', { job_id });
      expect(facts).toMatchObject({ status: 'exited', exit_code: String(3 + index) });
      expect(body).toContain('could not be stored');
    }
  });

  test('the log goes on once there is space, and says that lines are missing', async () => {
    const site = await startInProcess(DISK);
    const logged = (text: string) => {
      site.core.log.warn(text);
      return readFileSync(join(site.settings.home.logs, 'gateway.log'), 'utf8');
    };
    await expect.poll(() => logged('before')).toContain('before');
    fillDisk(join(site.root, 'filler'));
    for (let count = 0; count < 5; count++) await sleep(100, logged('x '.repeat(900)));
    rmSync(join(site.root, 'filler'));
    await expect.poll(() => logged('after')).toMatch(/lines are missing[^]*after/);
  });
});
