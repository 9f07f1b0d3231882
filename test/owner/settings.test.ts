import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import type { PolicyView } from '../../src/policy/policy-editor.js';
import { startGateway } from '../support/gateway.js';

const env = { GATEHOUSE_CLIENT_ID: 'app', GATEHOUSE_CLIENT_SECRET: 'hush-client' };
const gateway = await startGateway({ env });
const file = gateway.settings.home.policy;
const second = join(gateway.root, 'second');
mkdirSync(second);

const ORIGINAL = `# My policy
Mode: ask # while I try it
workspaces:
  # Day job
  - path: ${gateway.workspace}
    deny: [private]
servers:
  notes:
    command: notes-server
    args: [--token, hush-argument, --verbose]
    env:
      KEY: hush-variable # from the vendor
`;

const saved = () => readFileSync(file, 'utf8');
const api = (method: 'GET' | 'PUT' | 'PATCH' | 'POST' | 'DELETE', path = '', body?: object) =>
  callAdmin<{ environment: object; policy: PolicyView }>(gateway.settings, `settings${path}`, {
    method,
    body,
  });

beforeEach(() => writeFileSync(file, ORIGINAL));

test.each(['\n', '\r\n'])('a patch changes only its own lines, ending in %j', async (ending) => {
  writeFileSync(file, ORIGINAL.replaceAll('\n', ending));
  await api('PATCH', '', {
    mode: 'standard',
    workspaces: [{ path: `"${second}"`, access: 'read' }],
  });
  const expected = ORIGINAL.replace('ask', 'standard').replace(
    'servers:',
    `  - path: ${second}\n    access: read\nservers:`,
  );
  expect(saved()).toBe(expected.replaceAll('\n', ending));
  expect(gateway.journal({ tool: 'policy_changed' })[0].kind).toBe('owner');
});

test('a patch to a policy that lists no workspace keeps the default workspace', async () => {
  writeFileSync(file, '# Nothing yet\nmode: ask\n');
  const { policy } = await api('PUT', '/workspace', { path: second });
  expect(policy.workspaces?.map(({ path }) => path)).toEqual(['~/gatehouse-workspace', second]);
  expect(saved()).toContain('# Nothing yet');
});

test('secrets are masked, and survive a round trip', async () => {
  const settings = await api('GET');
  expect(JSON.stringify(settings)).not.toContain('hush');
  expect(settings.environment).toMatchObject({ GATEHOUSE_CLIENT_SECRET: '********' });
  const { text = '', version } = settings.policy;
  await api('PUT', '', { text: text.replace('ask', 'standard'), version });
  expect(saved().replaceAll('"', '')).toBe(ORIGINAL.replace('ask', 'standard'));
});

test.each([
  ['PATCH', '', { mode: 'lax' }, 'mode'],
  ['PATCH', '', { mode: 'standard', workspaces: [{ path: 'relative' }] }, 'not a folder'],
  [
    'DELETE',
    `/workspace?path=${encodeURIComponent(gateway.workspace)}`,
    undefined,
    'only workspace',
  ],
  ['PUT', '', { text: 'mode: [' }, 'Nothing was saved'],
  ['PUT', '', { text: 'mood: ask' }, 'mood'],
  ['PUT', '', { text: 'mode: ask', version: 'older' }, 'has changed since'],
  [
    'PUT',
    '',
    { text: 'servers: { other: { command: x, env: { KEY: "********" } } }' },
    'is masked',
  ],
] as const)('%s %s %j is refused, and changes nothing', async (method, path, body, message) => {
  await expect(api(method, path, body)).rejects.toThrow(message);
  expect(saved()).toBe(ORIGINAL);
});

test('a broken file is explained without its secrets, and reset keeps a copy', async () => {
  const broken = `${ORIGINAL}oops: [`;
  writeFileSync(file, broken);
  const { policy } = await api('GET');
  expect(policy.problem).toContain('not valid');
  expect(JSON.stringify(policy)).not.toContain('hush');
  await api('POST', '/reset');
  expect((await api('POST', '/reset')).policy).toMatchObject({ mode: 'standard' });
  expect(readFileSync(`${file}.bak`, 'utf8')).toBe(broken);
});
