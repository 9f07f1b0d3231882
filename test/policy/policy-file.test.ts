import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parsePolicy } from '../../src/policy/parse.js';
import { isConfined } from '../../src/policy/schema.js';
import { startGateway } from '../support/gateway.js';

test('the example is valid', () => {
  expect(parsePolicy(readFileSync('config/policy.example.yaml', 'utf8'), 'example').mode).toBe(
    'standard',
  );
});

test.each(['C:\\temp\\new', '"C:\\temp\\new"', '"C:\\\\temp\\\\new"', "'C:\\temp\\new'"])(
  'reads the Windows path %s, with CRLF and other letter case',
  (path) => {
    const rules = parsePolicy(
      `Mode: Ask\r\nWorkspaces:\r\n  - Path: ${path}\r\n    confine: Yes\r\n    deny:\r\n`,
      'policy.yaml',
    );
    expect(rules).toMatchObject({
      mode: 'ask',
      workspaces: [{ path: 'C:\\temp\\new', confine: true, deny: [] }],
    });
  },
);

test('changes apply at once; a broken file refuses calls, and stops a start', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const client = await gateway.connect();
  const file = gateway.settings.home.policy;

  writeFileSync(file, Buffer.from('\ufeffmode: read-only\r\n', 'utf16le'));
  expect((await client.call('workspace_info')).facts.mode).toBe('read-only');

  rmSync(file);
  const defaultWorkspace = join(gateway.user, 'gatehouse-workspace');
  expect((await client.call('workspace_info')).text).toContain(defaultWorkspace);
  expect(existsSync(defaultWorkspace)).toBe(true);

  writeFileSync(file, 'workspaces:\n  - path: ~/a\n    acess: read\n');
  expect((await client.call('workspace_info')).text).toMatch(/^error=invalid_policy\n.*acess/);
  expect((await fetch(`${gateway.url}/readyz`)).status).toBe(503);
  await gateway.kill();
  const refused = await gateway.cli(['serve']);
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining('acess')]);
});

test.each(['', '\ufeff', ' \r\n', '# A comment\n', '---\n'])(
  'an empty file, %j, is refused',
  (text) => {
    expect(() => parsePolicy(text, 'policy.yaml')).toThrow('it is empty');
  },
);

test.each([
  [{}, {}, true],
  [{ mode: 'ask' }, {}, true],
  [{}, { confine: false }, false],
  [{ mode: 'unrestricted' }, {}, false],
  [{}, { mode: 'unrestricted' }, false],
  [{ mode: 'unrestricted' }, { mode: 'standard' }, true],
  [{ mode: 'unrestricted' }, { confine: true }, true],
])('with %j, a workspace with %j has confine: %s', (top, own, expected) => {
  const rules = parsePolicy(
    JSON.stringify({ ...top, workspaces: [{ path: '/a', ...own }] }),
    'policy.yaml',
  );
  expect(isConfined(rules.workspaces[0], rules.mode)).toBe(expected);
});
