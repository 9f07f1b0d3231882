import { once } from 'node:events';
import { createServer } from 'node:http';
import { pino } from 'pino';
import { afterEach, expect, test, vi } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import type { TunnelCredential } from '../../src/owner/api/tunnel.js';
import { createTunnelGrant } from '../../src/grants/tunnel-grant.js';
import { Redactor } from '../../src/journal/redactor.js';
import { DAY, MINUTE, SECOND } from '../../src/lib/durations.js';
import { GatewayProcess } from '../../src/supervisor/gateway-process.js';
import { pause } from '../../src/supervisor/pause.js';
import { Reporter } from '../../src/supervisor/reporter.js';
import type { Supervisor } from '../../src/supervisor/supervisor.js';
import { TIMING } from '../../src/supervisor/timing.js';
import { TunnelJudge } from '../../src/supervisor/tunnel-judge.js';
import { TunnelKeeper } from '../../src/supervisor/tunnel-keeper.js';
import { TunnelProcess } from '../../src/supervisor/tunnel-process.js';
import { chooseProvider } from '../../src/supervisor/tunnels/choose.js';
import { installRelease } from '../../src/supervisor/tunnels/download.js';
import { superviseBriskly } from './observe.js';
import { cleanUp, onCleanUp } from '../support/cleanup.js';
import { postRpc } from '../support/client.js';
import { startInProcess } from '../support/in-process.js';
import { serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';
import { holdSleeps, holdTimeouts, holdTimers, skipAhead, until } from '../support/clock.js';

const log = pino({ enabled: false });

afterEach(async () => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  await cleanUp();
});

test.each<[string, number, (supervisor: Supervisor) => Promise<void>]>([
  ['a restart', 50, (supervisor) => supervisor.restart(false)],
  ['a stop', 5, (supervisor) => supervisor.close()],
  ['update --now', 1, (supervisor) => supervisor.hold(true)],
])('at %s, a call in progress is cut off after %i s', async (_event, seconds, begin) => {
  const site = await createSite();
  const { supervisor } = await superviseBriskly(site, TIMING);
  const { call } = await site.connect();
  async function startCall() {
    let isDone = false;
    const { url, server } = await serveOnLoopback((_, response) => response.end(`${isDone}`));
    const reply = call('wait_for', { url, text: 'true' }).catch(() => 'cut off');
    await once(server, 'request');
    return { reply, finish: () => (isDone = true) };
  }
  const [prompt, late] = [await startCall(), await startCall()];
  const grace = holdTimers(seconds * SECOND);
  const over = begin(supervisor);
  await grace.reached();
  prompt.finish();
  expect(await prompt.reply).toMatchObject({ isError: false });
  await grace.expire();
  expect(await late.reply).toBe('cut off');
  await over;
});

test('the gateway has a minute to start', async () => {
  const { env } = await createSite();
  const timers = holdTimers(MINUTE);
  const gateway = new GatewayProcess(env, log);
  await timers.expire();
  await expect(gateway.ready).rejects.toThrow(/not start within a minute. See "gatehouse logs"/);
});

test('the gateway is replaced after 30 seconds of silence', async () => {
  const ticks = holdSleeps(2 * SECOND);
  const { status, said } = await superviseBriskly(await createSite(), TIMING);
  process.kill(status().gateway.pid!, 'SIGSTOP');
  const timeouts = holdTimeouts(8 * SECOND);
  const probes = vi.spyOn(globalThis, 'fetch');
  for (const round of [1, 2, 3]) {
    await ticks.expire();
    await vi.waitUntil(() => probes.mock.calls.length === round, 30_000);
    expect(said()).toBe('');
    await timeouts.expire();
  }
  await expect.poll(said).toContain('stopped answering');
});

test('15 seconds of work start the back-off afresh', async () => {
  skipAhead(0);
  const { status } = await superviseBriskly(await createSite(), TIMING);
  // The middle of the random half: three quarters of 1 and 2 seconds.
  vi.spyOn(Math, 'random').mockReturnValue(0.5);
  const [first, second] = [holdTimers(750), holdTimers(1500)];
  async function crashAfter(milliseconds: number) {
    await until(() => status().gateway.pid);
    skipAhead(milliseconds);
    process.kill(status().gateway.pid!, 'SIGKILL');
  }
  await crashAfter(0);
  await first.expire();
  await crashAfter(15 * SECOND - 1);
  await second.expire();
  await crashAfter(15 * SECOND);
  await expect(first.reached()).resolves.toBe(true);
});

test('a wait that overruns by more than 10 seconds counts as sleep', async () => {
  skipAhead(0);
  const woke = (overrun: number) => {
    const paused = pause(1, new AbortController().signal);
    skipAhead(1 + overrun);
    return paused;
  };
  expect([await woke(10 * SECOND), await woke(10 * SECOND + 1)]).toEqual([false, true]);
});

/** A judge at the real pace, of a tunnel whose edge answers with `edge.status`. */
async function judgeTunnel() {
  const edge = { status: 200, probes: 0 };
  const health = (): string => JSON.stringify({ issuer: address });
  const { url: address } = await serveOnLoopback((_request, response) => {
    edge.probes++;
    response.writeHead(edge.status).end(health());
  });
  const gateway = await serveOnLoopback((_request, response) => response.end(health()));
  skipAhead(0);
  const judge = new TunnelJudge(gateway.url, false, TIMING);
  /** Whether it is replaced, at a look after each of these waits. */
  async function replaces(waits: number[], isReady = true) {
    const verdicts: boolean[] = [];
    for (const wait of waits) {
      skipAhead(wait);
      verdicts.push((await judge.judge({ isReady, address, justWoke: false })).replace === true);
    }
    return verdicts;
  }
  return { edge, replaces };
}

test('a tunnel may be unconnected for 30 seconds', async () => {
  const { replaces } = await judgeTunnel();
  expect(await replaces([0, 30 * SECOND - 1, 1], false)).toEqual([false, false, true]);
});

test('the address is probed every 20 seconds, and the third failure replaces the tunnel', async () => {
  const { edge, replaces } = await judgeTunnel();
  await replaces([0, 20 * SECOND - 1]);
  expect(edge.probes).toBe(1);
  edge.status = 530;
  expect(await replaces([1, 0, 0])).toEqual([false, false, true]);
});

test('the third failure in a row changes the protocol, unless 15 seconds of work came between', async () => {
  async function prepare(statusPort: number) {
    const ready = createServer((_request, response) => response.end());
    await once(ready.listen(statusPort, '127.0.0.1'), 'listening');
    onCleanUp(() => ready.close().closeAllConnections());
    return { file: 'sleep', args: ['600'], privateFiles: {} };
  }
  const { settings } = await createSite();
  skipAhead(0);
  const keeper = new TunnelKeeper({
    settings,
    provider: { name: 'stand-in', protocols: ['auto', 'http2'], readyPath: '/', prepare },
    proxy: {},
    reporter: new Reporter(log, () => {}),
    redactor: new Redactor(),
    timing: { ...TIMING, firstRetry: 1 },
    onAddress: async () => {},
  });
  onCleanUp(() => keeper.close());
  const { status } = keeper;
  const protocols = [];
  for (const [run, work] of [0, 0, 15 * SECOND, 0, 15 * SECOND - 1, 0].entries()) {
    await until(() => status.restarts === run && status.state === 'up');
    protocols.push(status.protocol);
    skipAhead(work);
    process.kill(status.pid!);
  }
  expect(protocols).toEqual([...Array(5).fill('auto'), 'http2']);
});

test('a new tunnel has 30 seconds to forward its first request', async () => {
  const { edge, replaces } = await judgeTunnel();
  edge.status = 530;
  expect(await replaces([0, 0, 30 * SECOND - 1, 1])).toEqual([false, false, false, true]);
});

test('cloudflared has 5 seconds to give the address of a quick tunnel', async () => {
  const env = { GATEHOUSE_TUNNEL: 'quick', GATEHOUSE_CLOUDFLARED_PATH: '/bin/sh' };
  const provider = chooseProvider((await createSite({ env })).settings);
  const { url, server } = await serveOnLoopback(() => {});
  const timeouts = holdTimeouts(5 * SECOND);
  const found = provider?.findAddress?.(url).catch(String);
  await once(server, 'request');
  await timeouts.expire();
  expect(await found).toContain("cloudflared did not give the quick tunnel's address");
});

test('a tunnel program has 6 seconds to stop', async () => {
  const args = ['-c', 'trap "" TERM; echo ready; exec sleep 600'];
  const tunnel = new TunnelProcess(
    { file: '/bin/sh', args, privateFiles: {} },
    log,
    new Redactor(),
  );
  await vi.waitUntil(() => tunnel.complaint, 30_000);
  await Promise.all([holdTimers(6 * SECOND).expire(), tunnel.stop(false)]);
  expect(await tunnel.child.ended).toBe('was ended by SIGKILL');
});

test("the token of OpenAI's tunnel is due after six days, and lasts seven", async () => {
  const site = await startInProcess();
  createTunnelGrant(site.records().grants, ['mcp:read']);
  skipAhead(0);
  const post = { method: 'POST' } as const;
  const { token, renewAt } = await callAdmin<TunnelCredential>(
    site.settings,
    'tunnel/credential',
    post,
  );
  expect(renewAt).toBe(Date.now() + 6 * DAY);
  async function statusAfter(milliseconds: number) {
    skipAhead(milliseconds);
    return (await postRpc(site.url, token, 'ping')).status;
  }
  expect([await statusAfter(7 * DAY - SECOND), await statusAfter(SECOND)]).toEqual([200, 401]);
});

test('the download of cloudflared has 10 minutes', async () => {
  vi.stubEnv('no_proxy', '127.0.0.1');
  const { root } = await createSite();
  const { url, server } = await serveOnLoopback((_request, response) => response.write('{'));
  const timeouts = holdTimeouts(10 * MINUTE);
  const installed = installRelease(`${root}/cloudflared`, url, 'linux x64').catch(String);
  await once(server, 'request');
  await timeouts.expire();
  expect(await installed).toContain('timeout');
});
