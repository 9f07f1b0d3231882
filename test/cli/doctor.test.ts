import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import type { HealthResult } from '../../src/health/registry.js';
import { builtFile } from '../../src/lib/install.js';
import { openDatabase } from '../../src/store/database.js';
import { startGateway } from '../support/gateway.js';
import { startGitHub } from '../support/github.js';
import { serveOnLoopback } from '../support/loopback.js';
import { lacks } from '../support/needs.js';
import { createSite, type Site } from '../support/site.js';
import { startTunnelled } from '../support/supervised.js';

const isWindows = process.platform === 'win32';

async function examine(run: PromiseLike<{ stdout: unknown; exitCode?: number }>) {
  const { stdout, exitCode } = await run;
  const { checks } = JSON.parse(String(stdout)) as { checks: HealthResult[] };
  const faults = checks
    .filter(({ state }) => state === 'fault')
    .map(({ name, summary, fix }) => `${name}: ${summary} Fix: ${fix}`);
  return { exitCode, faults, names: checks.map(({ name }) => name) };
}

const doctor = (site: Site, env = {}) => examine(site.cli(['doctor', '--json'], { env }));

/** The cause and its fix, and no symptom beside it. */
const only = (fault: RegExp) => ({ exitCode: 1, faults: [expect.stringMatching(fault)] });

describe('while no gateway runs', () => {
  test('says so, and creates nothing', async () => {
    const site = await createSite();
    rmSync(site.home, { recursive: true });
    const { stdout, exitCode } = await site.cli(['doctor']);
    expect(stdout).toMatch(
      /FAULT +gateway +Gatehouse is not running.\n +Fix: Run "gatehouse start"/,
    );
    expect(stdout).toMatch(/ok +native modules/);
    expect(stdout).toContain(`There is no ${site.settings.envFile}.`);
    expect([exitCode, existsSync(site.home)]).toEqual([1, false]);
  });

  test('names a misspelt setting', async () => {
    const site = await createSite();
    writeFileSync(site.settings.envFile, 'GATEHOUSE_PROT=1\n');
    expect(await doctor(site)).toMatchObject(
      only(/^settings: .*GATEHOUSE_PORT\? Fix: Correct.*\.env/),
    );
  });

  test('names a broken policy', async () => {
    const site = await createSite({ policy: { mode: 'careful' } });
    expect(await doctor(site)).toMatchObject(only(/^policy: .*mode.*Fix: Correct the file/));
  });

  test.each(['GATEHOUSE_PORT', 'GATEHOUSE_ADMIN_PORT'])('names a taken %s', async (name) => {
    const { port } = await serveOnLoopback((_request, response) => response.end());
    const site = await createSite({ env: { [name]: String(port) } });
    expect(await doctor(site)).toMatchObject(
      only(new RegExp(`^ports: Port ${port} is in use.*${name}`)),
    );
  });

  test.each([
    ['header', 0],
    ['tables', -4096],
  ])('names a database with damage in its %s, and leaves it as it is', async (_part, offset) => {
    const site = await createSite();
    const path = site.settings.home.database;
    openDatabase(path).close();
    const bytes = readFileSync(path);
    bytes.subarray(offset).fill(0xa5, 0, 100);
    writeFileSync(path, bytes);
    expect(await doctor(site)).toMatchObject(only(/^database: .*damaged.*Fix: .*backup/));
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test('names a missing cloudflared', async () => {
    const env = { GATEHOUSE_TUNNEL: 'quick', GATEHOUSE_CLOUDFLARED_PATH: 'gone' };
    expect(await doctor(await createSite({ env }))).toMatchObject(
      only(/^tunnel program: GATEHOUSE_CLOUDFLARED_PATH is gone.*Fix: Correct or remove/),
    );
  });

  test('names a service that was removed', async () => {
    const site = await createSite();
    writeFileSync(join(site.home, 'service.json'), '[]');
    expect(await doctor(site)).toMatchObject(only(/^service: .*removed.*service install/));
  });

  describe.skipIf(lacks('bubblewrap'))('on a bad disk', () => {
    function doctorWith(site: Site, mounts: string[]) {
      const command = [process.execPath, builtFile('main.js'), 'doctor', '--json'];
      const options = { env: site.env, extendEnv: false, reject: false };
      return examine(execa('bwrap', ['--dev-bind', '/', '/', ...mounts, ...command], options));
    }

    test('names a read-only home', async () => {
      const site = await createSite();
      expect(await doctorWith(site, ['--ro-bind', site.home, site.home])).toMatchObject(
        only(/^home: .*read-only.*GATEHOUSE_HOME/),
      );
    });

    test('names a full disk', async () => {
      const site = await createSite();
      const mounts = ['--size', '16384', '--perms', '0700', '--tmpfs', site.home];
      expect(await doctorWith(site, mounts)).toMatchObject(only(/^disk space: .*full.*Fix: Free/));
    });
  });
});

describe.skipIf(isWindows)('behind a tunnel', () => {
  let site: Awaited<ReturnType<typeof startTunnelled>>;
  beforeAll(async () => {
    site = await startTunnelled();
  });

  test("passes, with each of status's checks once, and leaves no grant or file", async () => {
    const { exitCode, faults, names } = await doctor(site);
    expect({ exitCode, faults }).toEqual({ exitCode: 0, faults: [] });
    const shared = await callAdmin<HealthResult[]>(site.settings, 'health');
    expect(names).toEqual(expect.arrayContaining([...shared.map(({ name }) => name), 'handshake']));
    expect(names).toEqual([...new Set(names)]);
    expect([site.records().grants.listLive(), site.journal({ kind: 'call' })]).toEqual([[], []]);
  });

  test('names a home that others can open, as status does, and harden mends it', async () => {
    writeFileSync(site.settings.envFile, '# mine\n', { mode: 0o644 });
    chmodSync(site.home, 0o755);
    expect(await doctor(site)).toMatchObject(only(/^permissions: .*\.env.*gatehouse harden/));
    expect((await site.cli(['status'])).stdout).toContain('Next: Run "gatehouse harden"');
    expect((await site.cli(['harden'])).stdout).toMatch(/^Restricted .*home\nRestricted .*\.env\n/);
    expect((await site.cli(['status'])).stdout).not.toContain('Fault');
  });

  test.each([
    [/openai-mcp/, /^public address: .*Block AI bots/],
    [/^node$/, /^handshake: A test client could not discover.*smoke --local/],
  ])('names an edge that blocks %s', async (agents, fault) => {
    site.edge.rules.blockedAgents = agents;
    const result = await doctor(site);
    site.edge.rules.blockedAgents = undefined;
    expect(result).toMatchObject(only(fault));
  });

  test('runs the same checks once it has stopped, and blames neither tunnel nor address', async () => {
    const running = await doctor(site);
    await site.cli(['stop']);
    const stopped = await doctor(site);
    expect(stopped).toMatchObject(only(/^gateway: Gatehouse is not running/));
    const missing = running.names.filter((name) => !stopped.names.includes(name));
    expect(missing).toEqual(['tunnel', 'public address', 'handshake']);
  });
});

describe("behind the owner's own tunnel", () => {
  const answer = { status: 0, body: '' };
  let site: Site;
  beforeAll(async () => {
    const { url } = await serveOnLoopback((_request, response) =>
      response.writeHead(answer.status).end(answer.body),
    );
    site = await startGateway({
      ownProcess: true,
      env: { GATEHOUSE_TUNNEL: 'external', GATEHOUSE_PUBLIC_URL: url },
    });
  });

  test.each([
    [530, 'error code: 1033', /^public address: .*530: no connector/],
    [200, '{"issuer":"https://old.example"}', /^public address: .*issuer is https:\/\/old.example/],
  ])('names the answer %i %s', async (status, body, fault) => {
    Object.assign(answer, { status, body });
    expect(await doctor(site)).toMatchObject(only(fault));
  });
});

test('names a wrong GitHub secret, without showing it', async () => {
  const { env } = await startGitHub();
  const site = await startGateway({
    ownProcess: true,
    env: { ...env, GATEHOUSE_GITHUB_CLIENT_SECRET: 'mistyped' },
  });
  const result = await doctor(site);
  expect(result).toMatchObject(only(/^github: GitHub does not accept.*CLIENT_SECRET/));
  expect(result.faults[0]).not.toContain('mistyped');
});

test("names what stopped a client's last attempt, which its own handshake does not hide", async () => {
  const site = await startGateway({ ownProcess: true });
  await fetch(`${site.url}/.well-known/oauth-authorization-server`);
  await fetch(`${site.url}/oauth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ redirect_uris: ['https://unlisted.example/callback'] }),
  });
  await expect.poll(() => site.journal({ tool: 'request_refused' })).toHaveLength(1);
  const warning = /warning +last connection .*A request was refused/;
  expect((await site.cli(['doctor'])).stdout).toMatch(warning);
  expect((await site.cli(['doctor'])).stdout).toMatch(warning);
});
