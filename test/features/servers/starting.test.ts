import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callAdmin } from '../../../src/owner/client.js';
import { SECOND } from '../../../src/lib/durations.js';
import { startInProcess } from '../../support/in-process.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { holdSleeps, skipAhead } from '../../support/clock.js';

const site = await startInProcess();

test('a start ends at its 30 seconds, even after a garbage collection', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  // A real timeout, only shorter, and no spy, which would keep it from being collected.
  const real = AbortSignal.timeout.bind(AbortSignal);
  onTestFinished(() => void (AbortSignal.timeout = real));
  AbortSignal.timeout = (wanted) => {
    if (wanted !== 30 * SECOND) return real(wanted);
    setImmediate(() => collectGarbage());
    return real(SECOND / 2);
  };

  const silent = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] };
  site.setPolicy({ servers: { silent } });
  const { call } = await site.connect(['mcp:server:silent']);
  expect((await call('silent__anything')).facts.error).toBe('server_unavailable');
  expect(JSON.stringify(await callAdmin(site.settings, 'health'))).toContain(
    'no answer within 30 s',
  );
});

test('a listing waits 3 seconds for a server never seen before, once', async () => {
  const { url, server } = await serveOnLoopback(() => {});
  onTestFinished(() => server.close().closeAllConnections());
  site.setPolicy({ servers: { slow: { url } } });
  const { mcp } = await site.connect(['mcp:read', 'mcp:server:slow']);
  const sleeps = holdSleeps(3 * SECOND);
  const list = vi.fn(() => mcp.listTools(undefined, { cacheMode: 'bypass' }));
  const first = list();
  await sleeps.reached();
  await mcp.callTool({ name: 'workspace_info' });
  expect(list).not.toHaveResolved();
  await sleeps.expire();
  expect((await first).tools).toContainEqual(expect.objectContaining({ name: 'read_file' }));
  expect((await list()).tools).toEqual((await first).tools);
  // Still starting: neither listing waited for the start to fail.
  expect(JSON.stringify(await callAdmin(site.settings, 'health'))).not.toContain('no answer');
});

test('the pause after a failed start doubles from a second to a minute', async () => {
  const asked = vi.fn((_request, response) => response.writeHead(500).end());
  site.setPolicy({ servers: { down: { url: (await serveOnLoopback(asked)).url } } });
  const { call } = await site.connect(['mcp:server:down']);
  async function isTriedAfter(milliseconds: number) {
    skipAhead(milliseconds);
    asked.mockClear();
    expect((await call('down__anything')).facts.error).toBe('server_unavailable');
    return asked.mock.calls.length > 0;
  }
  await isTriedAfter(0);
  for (const seconds of [1, 2, 4, 8, 16, 32, 60, 60]) {
    expect([await isTriedAfter(seconds * SECOND - 1), await isTriedAfter(1)]).toEqual([
      false,
      true,
    ]);
  }
});

test("a server's name may have 24 characters", () => {
  const build = (length: number) => () =>
    site.core.policy.build(`servers: { ${'x'.repeat(length)}: { command: absent } }`);
  expect(build(24)).not.toThrow();
  expect(build(25)).toThrow('24');
});
