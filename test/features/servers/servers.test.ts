import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test } from 'vitest';
import { callAdmin } from '../../../src/owner/client.js';
import type { HealthResult } from '../../../src/health/registry.js';
import { Redactor } from '../../../src/journal/redactor.js';
import { installRoot } from '../../../src/lib/install.js';
import { parsePolicy } from '../../../src/policy/parse.js';
import { PolicyFile } from '../../../src/policy/policy-file.js';
import { checkServers } from '../../../src/features/servers/health.js';
import { Mounts } from '../../../src/features/servers/mounts.js';
import { postRpc, type TestClient } from '../../support/client.js';
import { startGateway } from '../../support/gateway.js';
import { serveOnLoopback } from '../../support/loopback.js';
import { createSite } from '../../support/site.js';
import { planTask } from '../tasks/plans.js';
import { createStandIn } from './stand-in.mjs';

const gateway = await startGateway({
  ownProcess: true,
  env: { UNRELATED_SECRET: 'not-for-servers' },
});
const node = process.execPath;
const standIn = { command: node, args: [join(import.meta.dirname, 'stand-in.mjs')] };
const memoryFile = join(gateway.root, 'memory.jsonl');
const memory = {
  command: node,
  args: [join(installRoot, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js')],
  env: { MEMORY_FILE_PATH: memoryFile },
};
const patiently = { timeout: 30_000 };

async function namesOf(client: TestClient) {
  const { tools } = await client.mcp.listTools(undefined, { cacheMode: 'bypass' });
  return tools.map(({ name }) => name);
}

async function health() {
  const results = await callAdmin<HealthResult[]>(gateway.settings, 'health');
  return results.find(({ name }) => name === 'servers');
}

test('the real memory server works mounted, through validation and the journal', async () => {
  gateway.setPolicy({ servers: { memory } });
  const client = await gateway.connect(['mcp:server:memory']);
  const entities = [{ name: 'Kettle', entityType: 'thing', observations: ['is blue'] }];

  expect((await client.call('memory__create_entities', { entities })).isError).toBe(false);
  expect((await client.call('memory__search_nodes', { query: 'blue' })).body).toContain('Kettle');
  expect(readFileSync(memoryFile, 'utf8')).toContain('is blue');
  expect(gateway.journal().map(({ tool }) => tool)).toContain('memory__create_entities');

  const { tools } = await client.mcp.listTools();
  const search = tools.find(({ name }) => name === 'memory__search_nodes');
  expect(search?.inputSchema.required).toEqual(['query']);
  expect((await client.call('memory__search_nodes')).text).toMatch(/invalid_arguments[^]*query/);
  await expect(client.call('memory__read_grap')).rejects.toThrow('mean memory__read_graph?');
  expect(await health()).toMatchObject({ state: 'ok' });
});

test('without its scope a server is not listed, called or started', async () => {
  const marker = join(gateway.root, 'started');
  const script = `fs.writeFileSync(${JSON.stringify(marker)}, '')`;
  gateway.setPolicy({ servers: { memory, other: { command: node, args: ['-e', script] } } });
  const client = await gateway.connect();

  expect((await namesOf(client)).filter((name) => name.includes('__'))).toEqual([]);
  for (const name of ['memory__read_graph', 'memory__guess', 'other__guess']) {
    expect((await postRpc(gateway.url, client.token, 'tools/call', { name })).status).toBe(403);
  }
  expect(existsSync(marker)).toBe(false);
});

test('only the listed tools are served, and they are known at once after a restart', async () => {
  gateway.setPolicy({ servers: { memory: { ...memory, tools: ['read_graph'] } } });
  const client = await gateway.connect(['mcp:server:memory']);
  await expect(client.call('memory__delete_entities')).rejects.toThrow('error=unknown_tool');

  await gateway.restart('SIGTERM');
  expect(await namesOf(client)).toEqual(['memory__read_graph']);
});

test('a read-only hint counts only when the owner trusts it', async () => {
  const servers = { doubted: standIn, trusted: { ...standIn, trust_hints: true } };
  gateway.setPolicy({ mode: 'read-only', servers });
  const client = await gateway.connect(['mcp:server:doubted', 'mcp:server:trusted']);

  expect((await client.call('doubted__look_up')).facts.error).toBe('read_only_mode');
  const trusted = await client.call('trusted__look_up');
  expect(trusted.body).toBe('error=forged');
  expect(trusted.facts.error).toBeUndefined();
});

test('failures are failures, a crashed server restarts, and a removed one ends', async () => {
  gateway.setPolicy({ servers: { app: { ...standIn, env: { APP_TOKEN: 'private-value' } } } });
  const client = await gateway.connect(['mcp:server:app']);
  expect(await client.call('app__fail')).toMatchObject({ isError: true, body: 'It went wrong.' });
  expect((await client.call('app__crash')).facts.error).toBe('server_lost');
  expect(gateway.journal({ tool: 'app__crash' })[0].outcome).toBe('unknown');

  const { pid, env } = JSON.parse((await client.call('app__environment')).body);
  expect(env.APP_TOKEN).toBe('[redacted]');
  expect(env).not.toHaveProperty('UNRELATED_SECRET');
  expect(env).not.toHaveProperty('GATEHOUSE_HOME');

  gateway.setPolicy({});
  const isAlive = () => {
    try {
      return process.kill(pid, 0);
    } catch {
      return false;
    }
  };
  await expect.poll(isAlive, patiently).toBe(false);
});

test('a task step whose server crashes has an unknown outcome', async () => {
  gateway.setPolicy({ servers: { app: standIn } });
  const client = await gateway.connect(['mcp:tasks', 'mcp:server:app']);
  const task = await planTask(client, [{ id: 'crash', tool: 'app__crash' }]);
  expect((await task.run()).body).toContain('tool=app__crash status=unknown');
});

test('a call that hangs ends at its deadline, and only a frozen server is replaced', async () => {
  const site = await createSite({ policy: { servers: { app: standIn } } });
  const { settings } = site;
  const mounts = new Mounts({
    settings,
    policy: new PolicyFile(settings),
    redactor: new Redactor(),
  });
  onTestFinished(() => mounts.close());
  const [server] = mounts.current();
  const call = (tool: string, limitMs = 30_000) =>
    server.call(tool, {}, { signal: AbortSignal.timeout(limitMs) });
  const first = await server.connected();

  await expect(call('dawdle', 200)).rejects.toThrow('may have taken effect');
  expect((await call('fail')).isError).toBe(true);
  expect(await server.connected()).toBe(first);

  await expect(call('freeze', 200)).rejects.toMatchObject({ code: 'server_lost' });
  await expect.poll(() => server.isConnected).toBe(false);
  expect((await call('fail')).isError).toBe(true);
});

test('a server that speaks only the 2026 protocol is served, within the limits', async () => {
  gateway.setPolicy({ servers: { app: { ...standIn, env: { LEGACY: 'reject' } } } });
  const client = await gateway.connect(['mcp:server:app']);
  const gallery = await client.call('app__gallery');
  expect([gallery.images.length, gallery.body]).toEqual([4, '[One image part was left out.]']);

  const { tools } = await client.mcp.listTools();
  expect(tools.find(({ name }) => name === 'app__wordy')?.description).toHaveLength(2000);
  expect(await namesOf(client)).not.toContain('app__intricate');
});

test('a silent or missing server holds up nothing, and shows in the health report', async () => {
  const silent = { command: node, args: ['-e', 'process.stdin.resume()'] };
  gateway.setPolicy({ servers: { silent, missing: { command: 'no-such-program' }, memory } });
  const client = await gateway.connect([
    'mcp:read',
    'mcp:server:silent',
    'mcp:server:missing',
    'mcp:server:memory',
  ]);

  await expect
    .poll(() => namesOf(client))
    .toEqual(expect.arrayContaining(['workspace_info', 'memory__read_graph']));
  expect((await client.call('missing__anything')).facts.error).toBe('server_unavailable');
  const finding = await health();
  expect(finding).toMatchObject({ state: 'fault', fix: 'Correct servers.missing in policy.yaml.' });
  expect(finding?.summary).toMatch(/silent is slow to start.*"no-such-program"/);
});

test('an HTTP server gets its headers, and is used again after an outage', async () => {
  const handle = toNodeHandler(createMcpHandler(() => createStandIn()));
  let isDown = false;
  const { url } = await serveOnLoopback((request, response) => {
    if (isDown) request.destroy();
    else if (request.headers['x-api-key'] === 'open-sesame') void handle(request, response);
    else response.writeHead(403).end();
  });
  gateway.setPolicy({ servers: { web: { url, headers: { 'X-Api-Key': 'open-sesame' } } } });
  const client = await gateway.connect(['mcp:server:web']);
  const answer = async () => (await client.call('web__fail')).body;
  expect(await answer()).toBe('It went wrong.');

  isDown = true;
  expect(await answer()).toContain('did not answer');
  await expect.poll(health, patiently).toMatchObject({ state: 'fault' });
  isDown = false;
  await expect.poll(answer, patiently).toBe('It went wrong.');
});

test('the check works with no gateway, and names what went wrong', async () => {
  const broken = { command: node, args: ['-e', 'console.error("no licence"); process.exit(1)'] };
  const large = { ...standIn, args: [...standIn.args, 93] };
  const site = await createSite({ policy: { servers: { broken, large } } });
  const finding = await checkServers(site.settings);
  expect(finding?.summary).toMatch(/broken did not start.*no licence/);
  expect(finding?.summary).toMatch(
    /large serves 100 tools.*schema is over 20000.*over 64 characters.*t92 \(over 100/,
  );
});

test.each([
  ['app: { url: "https://example.com/mcp" }', /on this computer/],
  ['app: { args: [] }', /either a command or a url/],
  ['my_app: { command: x }', /letters, digits and hyphens/],
])('the policy refuses %s', (entry, problem) => {
  expect(() => parsePolicy(`servers:\n  ${entry}`, 'policy.yaml')).toThrow(problem);
});
