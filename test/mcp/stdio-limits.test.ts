import { expect, test } from 'vitest';
import { gatewayFetch } from '../../src/mcp/stdio-fetch.js';
import { SECOND } from '../../src/lib/durations.js';
import { serveOnLoopback } from '../support/loopback.js';
import { createSite } from '../support/site.js';
import { pollPast, skipAhead } from '../support/clock.js';

test('a request over stdio waits 15 seconds for the gateway', async () => {
  let tries = 0;
  const { url } = await serveOnLoopback((_, response) => response.writeHead(503).end(`${tries++}`));
  skipAhead(0);
  const answer = gatewayFetch(async () => 'token')(url, { method: 'POST' }).catch(String);
  await pollPast(15 * SECOND, () => tries);
  expect(await answer).toContain('not running. Start it');
});

test('a line of 10 MiB is refused, and a longer one ends the connection', async () => {
  const site = await createSite();
  const ping = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping', params: { fill: '' } });
  const send = (bytes: number) => {
    const fill = 'x'.repeat(bytes - ping.length - 1);
    return site.cli(['stdio'], { input: `${ping.replace('""', `"${fill}"`)}\n` });
  };
  const refused = await send(10 * 1024 * 1024);
  expect([refused.exitCode, refused.stdout]).toEqual([0, expect.stringContaining('8 MiB')]);
  const ended = await send(10 * 1024 * 1024 + 1);
  expect([ended.exitCode, ended.stdout]).toEqual([1, '']);
  expect(ended.stderr).toMatch(/10485760 bytes[^]*Restart the client/);
});
