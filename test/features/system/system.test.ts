import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readInstanceInfo } from '../../../src/health/instance.js';
import { JobPaths } from '../../../src/jobs/paths.js';
import { builtFile } from '../../../src/lib/install.js';
import { onCleanUp, temporaryFolder } from '../../support/cleanup.js';
import { startGateway } from '../../support/gateway.js';
import { isAlive, runToEnd } from '../../support/jobs.js';
import { freePort, serveOnLoopback } from '../../support/loopback.js';
import { lacks, programPath } from '../../support/needs.js';
import { startTunnelled } from '../../support/supervised.js';

const gateway = await startGateway({ ownProcess: true });
const client = await gateway.connect();
const waitFor = (input: object) => client.call('wait_for', input);
const lookOnce = (input: object) => waitFor({ ...input, yield_time_ms: 0 });

async function startProcess(argv0 = 'node', script = '', ...args: string[]) {
  const source = `${script}; console.log('up'); setInterval(() => {}, 1000)`;
  const child = spawn(process.execPath, ['-e', source, '--', ...args], { argv0 });
  onCleanUp(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  return child;
}

describe('system_info', () => {
  test('summarises the machine', async () => {
    const { facts, body } = await client.call('system_info');
    expect(facts.hostname).toBe(hostname());
    expect(body).toMatch(/cores=[1-9][\s\S]*memory_gb=\d[\s\S]*free_gb=\d[\s\S]*battery/);
  });

  test.each([
    ['network', 'ip4=127.0.0.1'],
    ['disks', 'size_gb='],
  ])('lists %s', async (view, expected) => {
    expect((await client.call('system_info', { view })).body).toContain(expected);
  });

  test('finds a process, without the secret in its arguments', async () => {
    const { pid } = await startProcess('node', '', '--password', 'hunter2hunter2');
    const { body } = await client.call('system_info', { view: 'processes', filter: `pid=${pid} ` });
    expect(body).toMatch(new RegExp(`^pid=${pid} parent=${process.pid} .*--password`));
    expect(body).not.toContain('hunter2');
  });

  test('names the owner of a listening port', async () => {
    const { port } = await serveOnLoopback(() => {});
    const { body } = await client.call('system_info', { view: 'ports', filter: `port=${port} ` });
    expect(body).toContain(`pid=${process.pid}`);
  });

  test.skipIf(lacks('bubblewrap'))('names it on a Linux with ss and no netstat', async () => {
    const { port } = await serveOnLoopback(() => {});
    const folder = temporaryFolder();
    for (const name of ['ss', 'grep']) symlinkSync(programPath(name), join(folder, name));
    const argv = [process.execPath, builtFile('features/system/query-process.js'), 'ports'];
    const { body } = await runToEnd(client, { argv, env: { PATH: folder } });
    expect(body).toMatch(new RegExp(`"localPort":"${port}"[^}]*"pid":${process.pid},`));
  });
});

describe('signal_process', () => {
  test('says whether the process ended', async () => {
    const { pid = 0 } = await startProcess('node', "process.on('SIGTERM', () => {})");
    expect((await client.call('signal_process', { pid })).facts.status).toBe('running');
    expect((await client.call('signal_process', { pid, signal: 'kill' })).facts.status).toBe(
      'ended',
    );
    expect(isAlive(pid)).toBe(false);
    expect((await client.call('signal_process', { pid })).facts.error).toBe('not_found');
  });

  test('refuses the gateway, its parent, the job host and a tunnel', async () => {
    await runToEnd(client, { cmd: 'true' });
    const [host] = new JobPaths(gateway.home).allHostInfo();
    const tunnel = await startProcess('cloudflared');
    for (const pid of [gateway.pid(), process.pid, host.pid, tunnel.pid]) {
      const { facts } = await client.call('signal_process', { pid, signal: 'SIGCONT' });
      expect(facts.error).toBe('protected_process');
    }
  });

  test('takes no process group and no unknown signal', async () => {
    const { pid = 0 } = await startProcess();
    for (const input of [
      { pid: -pid, signal: 'SIGCONT' },
      { pid, signal: 'SIGNOPE' },
    ]) {
      expect((await client.call('signal_process', input)).facts.error).toBe('invalid_arguments');
    }
  });
});

describe('wait_for', () => {
  test('sees a file gain its text, and go', async () => {
    gateway.write({ 'build.log': 'starting' });
    expect((await lookOnce({ path: 'build.log', text: 'fertig é' })).facts.error).toBe('not_met');
    const waiting = waitFor({ path: 'build.log', text: 'fertig é' });
    gateway.write({ 'build.log': Buffer.from('\ufeffx fertig é', 'utf16le') });
    expect((await waiting).facts.met).toBe('true');
    rmSync(join(gateway.workspace, 'build.log'));
    expect((await waitFor({ path: 'build.log', gone: true })).facts.met).toBe('true');
  });

  test('searches only the last 8 MB of a file', async () => {
    gateway.write({ 'big.log': `first${' '.repeat(8 * 1024 * 1024)}last` });
    expect((await lookOnce({ path: 'big.log', text: 'last' })).facts.met).toBe('true');
    expect((await lookOnce({ path: 'big.log', text: 'first' })).facts.met).toBe('false');
  });

  test('does not follow a link that appears and leads out', async () => {
    const waiting = waitFor({ path: 'late', text: 'workspaces' });
    await lookOnce({ path: 'late' });
    symlinkSync(gateway.settings.home.policy, join(gateway.workspace, 'late'));
    expect((await waiting).facts.error).toBe('protected_path');
  });

  test('sees a port and a page come and go', async () => {
    let status = 503;
    const { server, port, url } = await serveOnLoopback((_request, response) => {
      response.writeHead(status).end('all ready');
    });
    expect((await waitFor({ port })).facts.met).toBe('true');
    expect((await lookOnce({ url })).facts).toMatchObject({ met: 'false', http_status: '503' });
    status = 200;
    expect((await waitFor({ url: `localhost:${port}`, text: 'ready' })).facts.met).toBe('true');
    expect((await lookOnce({ url, text: 'other' })).facts.met).toBe('false');
    server.close().closeAllConnections();
    expect((await waitFor({ port, gone: true })).facts.met).toBe('true');
    expect((await waitFor({ url, gone: true })).facts.met).toBe('true');
  });

  test('follows no redirect', async () => {
    let visits = 0;
    const target = await serveOnLoopback((_request, response) => response.end(String(visits++)));
    const { url } = await serveOnLoopback((_request, response) => {
      response.writeHead(302, { location: target.url }).end();
    });
    expect([(await waitFor({ url })).facts.http_status, visits]).toEqual(['302', 0]);
  });

  test('sees a process by name, and its end by id', async () => {
    const name = `waited-${process.pid}`;
    const child = await startProcess(name);
    expect((await waitFor({ process: name.toUpperCase() })).facts.met).toBe('true');
    expect((await lookOnce({ process: child.pid, gone: true })).facts.met).toBe('false');
    child.kill();
    expect((await waitFor({ process: child.pid, gone: true })).facts.met).toBe('true');
  });

  test.each([
    [{}, 'invalid_arguments'],
    [{ path: 'a', process: 'b' }, 'invalid_arguments'],
    [{ url: 'file:///a' }, 'invalid_arguments'],
    [{ url: 'http://example.invalid/' }, 'not_local'],
    [{ path: '.env' }, 'secret_path'],
    [{ port: gateway.settings.PORT }, 'protected_port'],
    [{ url: `${gateway.settings.adminUrl}/api/status` }, 'protected_port'],
  ])('refuses %j', async (input, error) => {
    expect((await lookOnce(input)).facts.error).toBe(error);
  });

  test('refuses the port on which Gatehouse takes orders', async () => {
    await expect.poll(() => readInstanceInfo(gateway.settings.home)).toBeDefined();
    const card = await readInstanceInfo(gateway.settings.home);
    expect((await lookOnce({ port: card?.port })).facts.error).toBe('protected_port');
  });

  test("refuses the tunnel's status port", async () => {
    const site = await startTunnelled();
    const port = (await site.status()).tunnel?.statusPort;
    const reply = await (await site.connect()).call('wait_for', { url: `localhost:${port}/ready` });
    expect(reply.facts.error).toBe('protected_port');
  });

  test('needs a further scope for anything but a path', async () => {
    const reader = await gateway.connect(['mcp:read']);
    const port = await freePort();
    for (const input of [
      { port },
      { url: `localhost:${port}` },
      { process: 'a' },
      { window: 'a' },
    ]) {
      await expect(reader.call('wait_for', input)).rejects.toThrow(/scope/i);
    }
    expect((await reader.call('wait_for', { path: '.' })).facts.met).toBe('true');
  });
});
