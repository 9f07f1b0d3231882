import { request } from 'node:http';
import { expect, test } from 'vitest';
import { BUILT_IN_SCOPES } from '../../src/grants/scopes.js';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { startInProcess } from '../support/in-process.js';

const gateway = await startGateway({ env: { GATEHOUSE_PUBLIC_URL: 'https://gate.example.com' } });
const { token } = await gateway.grant();

function statusOf(path: string, headers: Record<string, string>) {
  return new Promise((resolve, reject) => {
    request(gateway.url + path, { headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end();
  });
}

function post(body: string, contentType = 'application/json') {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': contentType,
    accept: 'application/json, text/event-stream',
  };
  return fetch(`${gateway.url}/mcp`, { method: 'POST', headers, body });
}

test.each([
  { method: 'GET' },
  { method: 'DELETE', headers: { authorization: 'Bearer stale' } },
  { method: 'POST', headers: { 'content-type': 'application/octet-stream' }, body: 'x' },
])('%j gets a 401 with the challenge, before any 405 or 415', async (init) => {
  const response = await fetch(`${gateway.url}/mcp?access_token=${token}`, init);
  expect(response.status).toBe(401);
  expect(response.headers.get('www-authenticate')).toContain(
    `Bearer resource_metadata="https://gate.example.com/.well-known/oauth-protected-resource/mcp", scope="${BUILT_IN_SCOPES.join(' ')}"`,
  );
});

test('a token lists only the tools of its scopes, with their security schemes, as plain JSON', async () => {
  const response = await postRpc(
    gateway.url,
    (await gateway.grant(['mcp:delete'])).token,
    'tools/list',
  );
  expect(response.headers.get('content-type')).toContain('application/json');
  const securitySchemes = [{ type: 'oauth2', scopes: ['mcp:delete'] }];
  expect((await response.json()).result.tools).toMatchObject([
    {
      name: 'delete_path',
      securitySchemes,
      _meta: { securitySchemes },
      annotations: { readOnlyHint: false },
    },
  ]);
});

test.each(BUILT_IN_SCOPES)(
  'the first list for %s holds all of its tools, in the lasting order',
  async (scope) => {
    const { toolbox } = (await startInProcess()).core;
    const first = await toolbox.list([scope]);
    const all = await toolbox.list(BUILT_IN_SCOPES);
    expect(first).toEqual(all.filter((tool) => tool.scope === scope));
    expect(first).not.toEqual([]);
  },
);

test('a missing scope is a 403 that names held and needed scopes', async () => {
  const narrow = await gateway.grant(['mcp:git']);
  const response = await postRpc(gateway.url, narrow.token, 'tools/call', {
    name: 'workspace_info',
  });
  const challenge = response.headers.get('www-authenticate');
  expect(response.status).toBe(403);
  expect(challenge).toContain('scope="mcp:git mcp:read", error="insufficient_scope"');
  expect((await response.json()).result._meta['mcp/www_authenticate']).toEqual([challenge]);
});

test('the permissions are also a resource', async () => {
  const client = await gateway.connect(['mcp:read']);
  const { contents } = await client.mcp.readResource({ uri: 'gatehouse://permissions' });
  expect(contents).toMatchObject([{ text: (await client.call('workspace_info')).text }]);
});

test('a misspelt tool or argument is named', async () => {
  const client = await gateway.connect();
  await expect(client.call('read_fil')).rejects.toMatchObject({
    code: -32_602,
    message: expect.stringContaining('Did you mean read_file?'),
  });
  expect((await client.call('read_file', { path: 'a', ofset: 1 })).text).toMatch(
    /^error=invalid_arguments\n.*ofset/,
  );
});

test('malformed and oversized requests are refused', async () => {
  expect((await (await post('{')).json()).error.code).toBe(-32_700);
  for (const body of ['null', '7', '[]', '{}']) expect((await post(body)).status).toBe(400);
  expect((await post('x', 'text/plain')).status).toBe(415);
  expect(await statusOf('/mcp', { authorization: `Bearer ${token}` })).toBe(405);
  const tooLong = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    'content-length': String(8 * 1024 * 1024 + 1),
  };
  const status = await new Promise((resolve) => {
    const sent = request(`${gateway.url}/mcp`, { method: 'POST', headers: tooLong }, (response) =>
      resolve(response.statusCode),
    );
    sent.on('error', () => {}).write('{');
  });
  expect(status).toBe(413);
});

test('Host and Origin are checked, and the dashboard is not reachable by the public name', async () => {
  expect(await statusOf('/healthz', { host: 'gate.example.com' })).toBe(200);
  expect(await statusOf('/healthz', { host: 'evil.example' })).toBe(403);
  expect(
    await statusOf('/mcp', { origin: 'https://evil.example', authorization: `Bearer ${token}` }),
  ).toBe(403);
  expect(await statusOf('/dashboard', { host: 'gate.example.com' })).toBe(404);
  expect(await statusOf('/api/status', {})).toBe(404);
  expect(await statusOf('/dashboard', {})).toBe(302);
});

test('a thousand initialize requests open no session, and an earlier job handle still works', async () => {
  const client = await gateway.connect();
  const { facts } = await client.call('exec_command', { cmd: 'echo kept', yield_time_ms: 40_000 });
  const params = {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'x', version: '1' },
  };
  for (let count = 0; count < 1000; count++) {
    const response = await postRpc(gateway.url, client.token, 'initialize', params);
    await response.text();
    expect([response.status, response.headers.get('mcp-session-id')]).toEqual([200, null]);
  }
  expect((await client.call('read_job', { job_id: facts.job_id, offset: 0 })).text).toContain(
    'kept',
  );
});
