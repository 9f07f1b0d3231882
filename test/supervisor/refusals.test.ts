import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { builtFile, installRoot } from '../../src/lib/install.js';
import { chooseProvider } from '../../src/supervisor/tunnels/choose.js';
import { temporaryFolder } from '../support/cleanup.js';
import { serveOnLoopback } from '../support/loopback.js';
import { lacks } from '../support/needs.js';
import { createSite, type Site } from '../support/site.js';
import { createTunnelSite, supervise } from '../support/supervised.js';

function expectOneMessage(result: { exitCode?: number; stderr: unknown }, message: RegExp) {
  expect(String(result.stderr).split('\n')).toEqual([expect.stringMatching(message)]);
  expect(result.exitCode).toBe(1);
}

test('a port in use gives one message, no retry, and no tunnel to the other program', async () => {
  const { port } = await serveOnLoopback((_request, response) => response.end());
  const site = await createTunnelSite('quick', { env: { GATEHOUSE_PORT: String(port) } });
  expectOneMessage(await site.cli(['start']), /^Port \d+ is in use.*GATEHOUSE_PORT/);
  expect(site.edge.launches).toEqual([]);
});

describe.skipIf(lacks('bubblewrap'))('a home that cannot be written', () => {
  function startWith(site: Site, mounts: string[], before = 'true') {
    const start = [process.execPath, builtFile('main.js'), 'start'];
    const args = ['--dev-bind', '/', '/', '--die-with-parent', ...mounts];
    const options = { env: site.env, extendEnv: false, reject: false, timeout: 60_000 };
    return execa('bwrap', [...args, 'sh', '-c', `${before}; exec "$@"`, 'sh', ...start], options);
  }

  test.each(['new', 'used'])('read-only and %s', async (age) => {
    const site = await createSite();
    if (age === 'used') {
      const { child } = await supervise(site);
      child.kill('SIGKILL');
      await child;
    }
    expectOneMessage(await startWith(site, ['--ro-bind', site.home, site.home]), /read-only/);
  });

  test.each([0, 16])('full but for %i KB', async (free) => {
    const site = await createSite();
    const mounts = ['--size', String(256 * 1024), '--tmpfs', site.home];
    const fill = `head -c ${256 - free}K /dev/zero > "$GATEHOUSE_HOME/filler"`;
    expectOneMessage(await startWith(site, mounts, fill), /disk is full|free disk space/);
  });
});

test('a damaged lock and a card whose port now belongs to another program are passed over', async () => {
  const { port } = await serveOnLoopback((_request, response) => response.end('{}'));
  const site = await createSite();
  mkdirSync(join(site.home, 'run'));
  writeFileSync(join(site.home, 'run', 'instance.lock'), 'torn by a power cut'.repeat(100));
  const card = JSON.stringify({ pid: process.pid, port, key: 'old' });
  writeFileSync(join(site.home, 'run', 'instance.json'), card);
  expect((await site.cli(['stop'])).stdout).toBe('Gatehouse was not running.');
  expectOneMessage(await site.cli(['restart']), /not running/);

  const { status } = await supervise(site);
  const current = JSON.parse(readFileSync(join(site.home, 'run', 'instance.json'), 'utf8'));
  const keyless = await fetch(`http://127.0.0.1:${current.port}/stop`, { method: 'POST' });
  expect(keyless.status).toBe(401);
  expect((await status()).gateway.state).toBe('up');
});

describe('tunnel settings', () => {
  const example = join(installRoot, 'deploy', 'cloudflared', 'config.example.yml');
  const named = { TUNNEL: 'cloudflare', PUBLIC_URL: 'https://gate.example.com' };

  async function choose(values: Record<string, string>) {
    const entries = Object.entries({ CLOUDFLARED_PATH: process.execPath, ...values });
    const env = Object.fromEntries(entries.map(([name, value]) => [`GATEHOUSE_${name}`, value]));
    return chooseProvider(loadSettings({ GATEHOUSE_HOME: temporaryFolder(), ...env }));
  }

  test.each([
    [{ TUNNEL: 'cloudflare', TUNNEL_TOKEN: 't' }, 'needs GATEHOUSE_PUBLIC_URL'],
    [{ TUNNEL: 'external' }, 'needs GATEHOUSE_PUBLIC_URL'],
    [named, 'needs one of'],
    [{ ...named, TUNNEL_TOKEN: 't', TUNNEL_CONFIG: example }, 'not both'],
    [{ ...named, TUNNEL_CONFIG: `${example}.absent` }, 'cannot be read'],
    [{ ...named, TUNNEL_CONFIG: example, PORT: '9000', ADMIN_PORT: '8789' }, 'the admin port'],
    [{ TUNNEL: 'quick', CLOUDFLARED_PATH: example }, 'not a program'],
    [{ TUNNEL: 'openai' }, 'GATEHOUSE_OPENAI_TUNNEL_ID'],
  ])('%o is refused', async (values, message) => {
    await expect(choose(values)).rejects.toThrow(message);
  });

  test('the example configuration is accepted', async () => {
    const provider = await choose({ ...named, TUNNEL_CONFIG: example });
    expect((await provider?.prepare(1, 'auto'))?.args).toContain(example);
  });

  test('the token is taken from a pasted command', async () => {
    const provider = await choose({ ...named, TUNNEL_TOKEN: 'cloudflared service install eyJh' });
    const launch = await provider?.prepare(1, 'auto');
    expect(Object.values(launch?.privateFiles ?? {})).toContain('eyJh');
  });
});
