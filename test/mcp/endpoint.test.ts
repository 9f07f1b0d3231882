import { expect, test } from 'vitest';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';

const gateway = await startGateway();

test('a token lists and calls the tools of its scopes', async () => {
  const client = await gateway.connect(['mcp:read']);
  const { tools } = await client.mcp.listTools();
  expect(tools.map(({ name }) => name)).toContain('workspace_info');
  expect((await client.call('workspace_info')).text).toContain(gateway.workspace);
});

test('a missing scope is a 403 that names held and needed scopes', async () => {
  const { token } = await gateway.grant(['mcp:git']);
  const response = await postRpc(gateway.url, token, 'tools/call', { name: 'workspace_info' });
  expect(response.status).toBe(403);
  expect(response.headers.get('www-authenticate')).toContain('scope="mcp:git mcp:read"');
});
