import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SECOND } from '../../../src/lib/durations.js';
import { callAdmin } from '../../../src/owner/client.js';
import { skipAhead } from '../../support/clock.js';
import { startInProcess } from '../../support/in-process.js';
import { serveOnLoopback } from '../../support/loopback.js';

const site = await startInProcess({ limits: { serverListingMs: 300 } });

test('a start ends at its time limit, even after a garbage collection', async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const collecting = setInterval(() => collectGarbage(), 300);
  onTestFinished(() => clearInterval(collecting));
  const hurried = await startInProcess({ limits: { serverStartMs: SECOND } });
  const silent = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] };
  hurried.setPolicy({ servers: { silent } });
  const { call } = await hurried.connect(['mcp:server:silent']);
  expect((await call('silent__anything')).facts.error).toBe('server_unavailable');
  expect(JSON.stringify(await callAdmin(hurried.settings, 'health'))).toContain(
    'no answer within 1 s',
  );
});

test('a listing waits briefly for a server never seen before, and not for its start to fail', async () => {
  const { url, server } = await serveOnLoopback(() => {});
  onTestFinished(() => server.close().closeAllConnections());
  site.setPolicy({ servers: { slow: { url } } });
  const { mcp } = await site.connect(['mcp:read', 'mcp:server:slow']);
  async function list() {
    const startedAt = performance.now();
    const { tools } = await mcp.listTools(undefined, { cacheMode: 'bypass' });
    return { tools, waitedMs: performance.now() - startedAt };
  }
  const first = await list();
  expect(first.waitedMs).toBeGreaterThan(250);
  expect(first.tools).toContainEqual(expect.objectContaining({ name: 'read_file' }));
  expect((await list()).tools).toEqual(first.tools);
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
