import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withWorkspace } from '../../src/policy/extra-workspace.js';
import { PathGuard } from '../../src/policy/guard.js';
import { parsePolicy } from '../../src/policy/parse.js';
import { temporaryFolder } from '../support/cleanup.js';

const root = temporaryFolder();
const [listed, other] = [join(root, 'listed'), join(root, 'other')];
const inner = join(listed, 'inner');
mkdirSync(inner, { recursive: true });
const strict = { path: listed, access: 'read', confine: true, deny: ['inner/private'] };
const policy = parsePolicy(JSON.stringify({ workspaces: [{ path: other }, strict] }), 'policy');

test('it replaces the default workspace', () => {
  expect(withWorkspace(parsePolicy('mode: standard', 'policy'), other).workspaces).toMatchObject([
    { path: other },
  ]);
});

test('a listed folder moves to the front with its rules', () => {
  expect(withWorkspace(policy, listed).workspaces).toMatchObject([strict, { path: other }]);
});

test('a folder inside a workspace is bound by its rules', () => {
  const guard = new PathGuard(withWorkspace(policy, inner).workspaces, []);
  expect(guard.resolve({ path: 'a', access: 'read' }).workspace).toMatchObject({
    root: inner,
    confine: true,
  });
  expect(() => guard.resolve({ path: 'a', access: 'write' })).toThrow(/read/);
  expect(() => guard.resolve({ path: 'private/a', access: 'read' })).toThrow(/private/);
});
