import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/config/limits.js';
import { SECOND } from '../../src/lib/durations.js';
import { sleepOrWake, retryDelay } from '../../src/supervisor/timing.js';
import { cleanUp, onCleanUp } from '../support/cleanup.js';
import { skipAhead } from '../support/clock.js';
import { startEdge } from '../support/cloudflared.js';
import { isAlive } from '../support/jobs.js';
import { createSite } from '../support/site.js';
import { createTunnelSite } from '../support/supervised.js';
import { answers, superviseBriskly } from './observe.js';

const IMPATIENT = { replaceAfterMs: 3000, probeMs: 1000 };

afterEach(async () => {
  vi.useRealTimers();
  await cleanUp();
});

describe('a named tunnel', () => {
  test('is replaced when it forwards nothing, hangs or crashes', async () => {
    const site = await createTunnelSite('token');
    const { edge } = site;
    const { said } = await superviseBriskly(site, IMPATIENT);
    await expect.poll(() => answers(edge.namedUrl)).toBe(true);

    for (const fail of [edge.stall, edge.freeze, () => edge.exit(1)]) {
      const { pid } = edge.latest();
      fail();
      await expect.poll(() => isAlive(pid)).toBe(false);
      await expect.poll(() => answers(edge.namedUrl)).toBe(true);
    }
    expect(said()).toMatch(/forwards nothing[^]*exited with code 1/);
  });

  test('tries HTTP/2 when QUIC is blocked, and QUIC when HTTP/2 is', async () => {
    const site = await createTunnelSite('token');
    const { edge } = site;
    edge.rules.blockedProtocol = 'quic';
    await superviseBriskly(site, IMPATIENT);
    await expect.poll(() => answers(edge.namedUrl)).toBe(true);
    expect(edge.latest().protocol).toBe('http2');

    edge.rules.blockedProtocol = 'http2';
    edge.latest().socket?.terminate();
    await expect.poll(() => edge.latest().protocol).toBe('quic');
    await expect.poll(() => answers(edge.namedUrl)).toBe(true);
  });

  test('is probed at once when the computer wakes', async () => {
    const site = await createTunnelSite('token');
    const { edge } = site;
    const day = 86_400_000;
    await superviseBriskly(site, { probeEveryMs: day, probeMs: 1000 });
    await expect.poll(edge.probes).toBeGreaterThan(0);
    edge.stall();
    vi.useFakeTimers({ toFake: ['Date'] });
    const wakeAndCount = () => {
      if (edge.probes() === 1) vi.setSystemTime(Date.now() + 60_000);
      return edge.launches.length;
    };
    await expect.poll(wakeAndCount, { interval: 200 }).toBe(2);
  });

  test('with a bad token says why once, however often it is tried', async () => {
    const site = await createTunnelSite('token', { env: { GATEHOUSE_TUNNEL_TOKEN: 'mistyped' } });
    const { said, status } = await superviseBriskly(site);
    await expect.poll(() => status().tunnel?.restarts).toBeGreaterThan(2);
    expect(said()).toBe(
      'cloudflared exited with code 255. It said: Provided Tunnel token is not valid.',
    );
    expect(await answers(site.url)).toBe(true);
  });

  test('runs from a local configuration, as Windows editors save it', async () => {
    const edge = await startEdge();
    const site = await createSite();
    const file = join(site.root, 'tunnel.yml');
    writeFileSync(
      file,
      `\ufefftunnel: ${edge.tunnelId}\r\ningress:\r\n  - service: ${site.url}\r\n`,
    );
    Object.assign(site.env, {
      GATEHOUSE_TUNNEL: 'cloudflare',
      GATEHOUSE_TUNNEL_CONFIG: file,
      GATEHOUSE_PUBLIC_URL: edge.namedUrl,
      GATEHOUSE_CLOUDFLARED_PATH: edge.program,
    });
    await superviseBriskly(site);
    await expect.poll(() => answers(edge.namedUrl)).toBe(true);
    expect(edge.latest().args.slice(-2)).toEqual(['run', edge.tunnelId]);
  });
});

describe('a quick tunnel', () => {
  test('keeps its address while the edge answers 403, or the computer is offline', async () => {
    const site = await createTunnelSite('quick');
    const { edge } = site;
    const { said, status } = await superviseBriskly(site);
    await expect.poll(() => status().tunnel?.state).toBe('up');

    edge.rules.blockedAgents = /./;
    const probes = edge.probes();
    await expect.poll(edge.probes).toBeGreaterThan(probes + 6);
    edge.rules.blockedAgents = undefined;

    const goOnline = edge.goOffline();
    await expect.poll(said).toContain('offline');
    // Several times the supervisor's patience, in steps too short to look like sleep.
    vi.useFakeTimers({ toFake: ['Date'] });
    const start = Date.now();
    const advance = () => vi.setSystemTime(Date.now() + 4000) && Date.now() - start;
    await expect
      .poll(advance, { interval: 100 })
      .toBeGreaterThan(3 * DEFAULT_LIMITS.replaceAfterMs);
    vi.useRealTimers();
    goOnline();

    await expect.poll(() => answers(status().issuer)).toBe(true);
    await expect.poll(() => status().tunnel?.state).toBe('up');
    expect(edge.launches).toHaveLength(1);
  });

  test('that cannot be opened leaves the gateway working locally, and opens later', async () => {
    const site = await createTunnelSite('quick');
    site.edge.rules.isOffline = true;
    const { said, status } = await superviseBriskly(site);
    await expect.poll(said).toContain('failed to request quick Tunnel');
    expect(await answers(site.url)).toBe(true);

    site.edge.rules.isOffline = false;
    await expect.poll(() => status().tunnel?.state).toBe('up');
    expect(status().issuer).toBe(site.edge.latest().address.url);
  });
});

describe('the gateway', () => {
  test.skipIf(process.platform === 'win32')(
    'is replaced when it hangs, and the tunnel is not blamed',
    async () => {
      const site = await createTunnelSite('token');
      const { said, status } = await superviseBriskly(site, { replaceAfterMs: 6000, probeMs: 700 });
      await expect.poll(() => status().tunnel?.state).toBe('up');
      process.kill(status().gateway.pid as number, 'SIGSTOP');
      await expect.poll(said).toMatch(/stopped answering[^]*running again/);
      expect(site.edge.launches).toHaveLength(1);
    },
  );

  test('losing its port to another program is fatal, so that the tunnel does not publish it', async () => {
    const site = await createSite();
    const { supervisor, said } = await superviseBriskly(site);
    await supervisor.hold(true);
    const other = createServer().listen(site.settings.PORT, '127.0.0.1');
    onCleanUp(() => other.close());
    await once(other, 'listening');
    await expect(supervisor.resume()).rejects.toThrow('in use');
    expect(said()).toMatch(/^fatal: Port \d+ is in use/);
  });
});

test('retries are jittered, double, and stop growing at a minute', () => {
  const withinBounds = fc.property(fc.integer({ min: 1, max: 5000 }), (failures) => {
    const ceiling = [1000, 2000, 4000, 8000, 16_000, 32_000][failures - 1] ?? 60_000;
    const delay = retryDelay(failures, DEFAULT_LIMITS);
    return delay >= ceiling / 2 && delay <= ceiling;
  });
  fc.assert(withinBounds, { seed: 1, examples: [[1], [2], [6], [7]] });
  expect(retryDelay(3, DEFAULT_LIMITS)).not.toBe(retryDelay(3, DEFAULT_LIMITS));
});

test('a wait that overruns by more than 10 seconds counts as sleep', async () => {
  skipAhead(0);
  const woke = (overrun: number) => {
    const paused = sleepOrWake(1, new AbortController().signal);
    skipAhead(1 + overrun);
    return paused;
  };
  expect([await woke(10 * SECOND), await woke(10 * SECOND + 1)]).toEqual([false, true]);
});
