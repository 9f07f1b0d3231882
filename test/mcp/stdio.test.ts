import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { StdioClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, expect, test, vi } from 'vitest';
import { SECOND } from '../../src/lib/durations.js';
import { builtFile } from '../../src/lib/install.js';
import { MAX_MCP_BODY_BYTES } from '../../src/mcp/endpoint.js';
import { createHttpServer } from '../../src/lib/http-server.js';
import { gatewayFetch } from '../../src/mcp/stdio-fetch.js';
import { onCleanUp } from '../support/cleanup.js';
import { freezeClocks, pollPast } from '../support/clock.js';
import { startGateway, type TestGateway } from '../support/gateway.js';
import { serveOnLoopback } from '../support/loopback.js';
import { SDKS } from '../support/sdk-clients.js';
import { createSite } from '../support/site.js';

let gateway: TestGateway;
beforeAll(async () => {
  gateway = await startGateway({ ownProcess: true });
});

async function connect(name: string, args: string[] = [], version: keyof typeof SDKS = '2.x') {
  const Transport = version === '2.x' ? StdioClientTransport : LegacyTransport;
  const mcp = SDKS[version].newClient();
  await mcp.connect(
    new Transport({
      command: process.execPath,
      args: [builtFile('main.js'), 'stdio', '--name', name, ...args],
      env: gateway.env,
      stderr: 'ignore',
    }),
  );
  onCleanUp(() => mcp.close());
  const call = async (tool: string, input: object = {}) =>
    (await mcp.callTool({ name: tool, arguments: input })).content[0].text as string;
  return { mcp, call };
}

const grantsOf = (name: string) =>
  gateway
    .records()
    .grants.listLive()
    .filter(({ clientName }) => clientName === `${name} (stdio)`);
const ping = (id: number) => `${JSON.stringify({ jsonrpc: '2.0', id, method: 'ping' })}\r\n`;

test.each(['2.x', '1.x'] as const)('SDK %s works under the policy and journal', async (sdk) => {
  const { mcp, call } = await connect(sdk, [], sdk);
  const names = (await mcp.listTools()).tools.map(({ name }) => name);
  expect(names).toContain('write_file');
  expect(names).not.toContain('exec_command');

  await call('write_file', { path: `${sdk}.txt`, content: '文件é' });
  expect(readFileSync(join(gateway.workspace, `${sdk}.txt`), 'utf8')).toBe('文件é');
  expect(await call('read_file', { path: gateway.settings.home.adminKey })).toMatch(/^error=/);
  expect(await call('exec_command', { cmd: 'echo hi' })).toMatch(/^error=[^]*mcp:shell/);
  expect(gateway.journal()).toContainEqual(
    expect.objectContaining({ tool: 'write_file', client: `${sdk} (stdio)` }),
  );
  expect(grantsOf(sdk)).toHaveLength(1);
});

test('it outlasts a restart and a new address, and never repeats a call that was cut off', async () => {
  const { mcp, call } = await connect('Editor', ['--scope', 'read']);
  expect(mcp.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  const waits = () => gateway.journal().filter(({ tool }) => tool === 'wait_for');
  const cutOff = call('wait_for', { path: 'never', yield_time_ms: 30_000 }).catch(String);
  await call('workspace_info');
  await gateway.kill();
  expect(await cutOff).toContain('may or may not have run');

  appendFileSync(gateway.settings.envFile, 'GATEHOUSE_PUBLIC_URL=http://localhost:1\n');
  const during = call('workspace_info');
  await gateway.start();
  expect(await during).toContain('mcp:read');
  expect(waits().length).toBeLessThan(2);
});

test('a revocation holds at once and across restarts, until the owner renews', async () => {
  const { call } = await connect('Agent');
  await call('workspace_info');
  await gateway.cli(['revoke', '--grant', grantsOf('Agent')[0].id]);
  await expect(call('workspace_info')).rejects.toThrow('has been revoked');
  expect(await gateway.cli(['stdio', '--name', 'Agent'], { input: ping(1) })).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('--renew'),
  });

  await gateway.cli(['stdio', '--name', 'Agent', '--renew', '--scope', 'read']);
  const widened = await connect('Agent', ['--scope', 'all']);
  expect(await widened.call('write_file', { path: 'a', content: '' })).toMatch(/^error=/);
  expect(grantsOf('Agent')).toMatchObject([{ scopes: ['mcp:read'] }]);
});

test('it passes over noise, refuses an oversized request, and answers after its input ends', async () => {
  const params = { name: 'write_file', arguments: { content: 'x'.repeat(MAX_MCP_BODY_BYTES) } };
  const huge = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  const input = `not json\n{"no":"rpc"}\n${huge}\n${ping(2)}`;
  const { stdout, exitCode } = await gateway.cli(['stdio'], { input });
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { id: 1, error: { message: expect.stringContaining('8 MiB') } },
    { id: 2, result: {} },
  ]);
  expect(exitCode).toBe(0);
});

test('with no gateway, a request fails with the next step', async () => {
  const { stdout } = await (await createSite()).cli(['stdio'], { input: ping(1) });
  expect(JSON.parse(stdout).error.message).toContain('gatehouse start');
});

test('a request over stdio waits 15 seconds for the gateway', async () => {
  let tries = 0;
  const { url } = await serveOnLoopback((_, response) =>
    response.writeHead(503, { 'retry-after': 1 }).end(`${tries++}`),
  );
  freezeClocks();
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

test('a closing listener asks for a retry, without running the request', async () => {
  const app = createHttpServer({});
  const handler = vi.fn(async () => 'ran');
  let answer: Response;
  app.post('/mcp', handler);
  app.addHook(
    'preClose',
    async () => void (answer = await fetch(`${url}/mcp`, { method: 'POST' })),
  );
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  await app.close();
  expect([answer.status, answer.headers.get('retry-after')]).toEqual([503, '1']);
  expect(handler).not.toHaveBeenCalled();
});
