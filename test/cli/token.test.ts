import { beforeAll, expect, test } from 'vitest';
import { connectClient, postRpc } from '../support/client.js';
import { startGateway, type TestGateway } from '../support/gateway.js';
import { startTunnelled } from '../support/supervised.js';

let gateway: TestGateway;
beforeAll(async () => {
  gateway = await startGateway();
});

const makeToken = async (...args: string[]) =>
  JSON.parse((await gateway.cli(['token', '--json', ...args])).stdout);
const statusWith = async (token: string) => (await postRpc(gateway.url, token, 'ping')).status;

test('by default it only reads, is printed alone, stays out of the journal and can be revoked', async () => {
  const { stdout: token, stderr } = await gateway.cli(['token', '--name', 'Backup']);
  const client = await connectClient(gateway.url, token);
  expect((await client.call('workspace_info')).isError).toBe(false);
  await expect(client.call('write_file', { path: 'a', content: '' })).rejects.toThrow(/scope/i);
  await expect.poll(() => JSON.stringify(gateway.journal())).toContain('Backup (token)');
  expect(JSON.stringify(gateway.journal()) + stderr).not.toContain(token);

  await gateway.cli(stderr.split('To end it: gatehouse ')[1].split(' '));
  expect(await statusWith(token)).toBe(401);
});

test('it takes scopes as people type them, and expires', async () => {
  const made = await makeToken('--scope', 'Shell, mcp:read', 'read', '--expires', '90d');
  expect(made.scopes).toEqual(['mcp:read', 'mcp:shell']);
  expect(await statusWith(made.token)).toBe(200);
  const { token } = await makeToken('--expires', '1s');
  await expect.poll(() => statusWith(token)).toBe(401);
});

test.each([
  [['--expires', '91d'], 'from 1s to 90d'],
  [['--expires', '30'], 'such as 30m'],
  [['--name', 'x'.repeat(61)], '1 to 60 characters'],
  [['--scope', 'shel'], 'Did you mean mcp:shell?'],
  [['--scope', ','], 'is not a scope'],
])('%j is refused, and makes no grant', async (args, message) => {
  const count = () => gateway.journal({ tool: 'grant_created' }).length;
  const before = count();
  const stderr = expect.stringContaining(message);
  expect(await gateway.cli(['token', ...args])).toMatchObject({ exitCode: 2, stdout: '', stderr });
  expect(count()).toBe(before);
});

test.each(['token', 'stdio'])('a job cannot run "%s"', async (command) => {
  const result = await gateway.cli([command], { env: { GATEHOUSE_JOB: '1' }, input: '' });
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('inside a job') });
});

test.skipIf(process.platform === 'win32')("it fits a quick tunnel's address", async () => {
  const site = await startTunnelled('quick');
  const { token, url } = JSON.parse((await site.cli(['token', '--json'])).stdout);
  expect(url).toBe(`${site.publicUrl}/mcp`);
  expect((await postRpc(url, token, 'ping')).status).toBe(200);
});
