import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { connectClient, postRpc } from '../support/client.js';
import { isAlive, nodeScript, startJob } from '../support/jobs.js';
import { createSite } from '../support/site.js';
import { createTunnelSite, startTunnelled, supervise } from '../support/supervised.js';
import { answers } from './observe.js';

describe('with no settings', () => {
  test('start prints the addresses and the next step, runs once, and stops', async () => {
    const site = await createSite();
    expect((await site.cli([])).stdout).toMatch(/not running[^]*Next: Run "gatehouse start"/);
    const project = join(site.root, 'my projét');
    mkdirSync(project);
    const policy = readFileSync(site.settings.home.policy, 'utf8');
    const { child, output } = await supervise(site, ['--workspace', 'my projét']);
    for (const fact of [`${site.url}/mcp`, site.settings.adminUrl, project, 'gatehouse connect']) {
      expect(output()).toContain(fact);
    }
    const report = JSON.parse((await site.cli(['--json'])).stdout as string);
    expect(report).toMatchObject({ running: true, next: expect.stringContaining('connect') });

    const client = await site.connect();
    expect((await client.call('workspace_info')).text).toContain(project);
    expect(readFileSync(site.settings.home.policy, 'utf8')).toBe(policy);

    const second = await site.cli(['start'], { env: { GATEHOUSE_PORT: '1' } });
    expect(second).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('already running'),
    });

    expect((await site.cli(['stop'])).stdout).toContain('has stopped');
    expect(await answers(site.url)).toBe(false);
    expect((await child).exitCode).toBe(0);
  });

  test('a missing workspace folder is wrong usage', async () => {
    const result = await (await createSite()).cli(['start', '--workspace', 'nowhere']);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('not a folder') });
  });
});

describe('a token tunnel', () => {
  let site: Awaited<ReturnType<typeof startTunnelled>>;
  beforeAll(async () => {
    site = await startTunnelled('token', { env: { UNRELATED_SECRET: 'hunter2-hunter2' } });
  });

  test('carries tool calls, although the edge buffers whole responses', async () => {
    const { token } = await site.grant();
    const client = await connectClient(site.publicUrl, token);
    await client.call('write_file', { path: 'note.txt', content: 'through the edge' });
    expect((await client.call('read_file', { path: 'note.txt' })).text).toContain(
      'through the edge',
    );
    const endless = nodeScript('setInterval(() => console.log("tick"), 100)');
    const { job_id } = await startJob(client, endless, 'tick');
    expect((await client.call('stop_job', { job_id })).isError).toBe(false);

    // No tool answers a 2025 client with a stream either. The unknown argument keeps it from running.
    for (const { name } of (await client.mcp.listTools()).tools) {
      const call = { name, arguments: { unknown: true } };
      const response = await postRpc(site.publicUrl, token, 'tools/call', call);
      expect((await response.json()).result.isError).toBe(true);
    }
  });

  test('gets its token from a private file, and no secret otherwise', () => {
    const { args, env, tunnelId } = site.edge.latest();
    expect(tunnelId).toBe(site.edge.tunnelId);
    expect(JSON.stringify([args, env])).not.toMatch(new RegExp(`${site.edge.token}|hunter2`));
    const mode = process.platform === 'win32' ? 0o666 : 0o600;
    expect(statSync(args[args.indexOf('--token-file') + 1]).mode & 0o777).toBe(mode);
  });

  test.runIf(process.platform === 'linux')('the gateway is started with no secret', async () => {
    const { pid } = (await site.status()).gateway;
    for (const part of ['environ', 'cmdline']) {
      expect(readFileSync(`/proc/${pid}/${part}`, 'utf8')).not.toMatch(/GATEHOUSE_|hunter2/);
    }
  });

  test('a killed supervisor leaves nothing running, and no lock in the way', async () => {
    const { gateway, tunnel } = await site.status();
    site.edge.freeze();
    site.child.kill('SIGKILL');
    await expect.poll(() => [gateway.pid, tunnel?.pid].map(String).filter(isAlive)).toEqual([]);
    expect((await site.cli(['status'])).stdout).toContain('not running');

    const { child } = await supervise(site);
    await expect.poll(() => answers(site.publicUrl)).toBe(true);
    await site.cli(['stop']);
    await child;
    expect(isAlive(site.edge.latest().pid)).toBe(false);
    expect(existsSync(join(site.home, 'run', 'cloudflared.token'))).toBe(false);
  });
});

describe('a quick tunnel', () => {
  const unrelated = 'ingress:\n  - service: http://127.0.0.1:1\n';
  let site: Awaited<ReturnType<typeof createTunnelSite>>;
  let running: Awaited<ReturnType<typeof supervise>>;
  beforeAll(async () => {
    site = await createTunnelSite('quick', { env: { GATEHOUSE_TUNNEL: 'none' } });
    mkdirSync(join(site.user, '.cloudflared'));
    writeFileSync(join(site.user, '.cloudflared', 'config.yml'), unrelated);
    running = await supervise(site, ['--tunnel', 'quick']);
  });
  const issuerAt = async (url: string) => (await (await fetch(`${url}/healthz`)).json()).issuer;

  test("becomes the issuer, and the owner's own cloudflared file is ignored and untouched", async () => {
    const { url } = site.edge.latest().address;
    expect(running.output()).toContain(`${url}/mcp`);
    expect(await issuerAt(url)).toBe(url);
    expect(readFileSync(join(site.user, '.cloudflared', 'config.yml'), 'utf8')).toBe(unrelated);
  });

  test('keeps its address when the gateway restarts or crashes', async () => {
    const before = await running.status();
    expect((await site.cli(['restart'])).exitCode).toBe(0);
    const restarted = (await running.status()).gateway.pid as number;
    expect(restarted).not.toBe(before.gateway.pid);

    process.kill(restarted, 'SIGKILL');
    await expect.poll(running.output).toContain('The gateway is running again.');
    expect(await issuerAt(before.issuer)).toBe(before.issuer);
    expect(site.edge.launches).toHaveLength(1);
  });

  test('restart refuses bad settings and leaves the gateway alone', async () => {
    const { pid } = (await running.status()).gateway;
    site.setPolicy({ mode: 'reckless' });
    const result = await site.cli(['restart']);
    site.setPolicy({});
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('policy.yaml') });
    expect((await running.status()).gateway).toMatchObject({ state: 'up', pid });
  });

  test('is restarted when cloudflared exits 0 unasked, and the new address is announced', async () => {
    site.edge.exit(0);
    await expect.poll(running.output).toContain('new address');
    const { url } = site.edge.latest().address;
    expect(running.output()).toContain(`new address: ${url}/mcp`);
    expect(await issuerAt(url)).toBe(url);
    expect((await site.cli(['status'])).stdout).toContain(`moved to ${url}`);
  });
});
