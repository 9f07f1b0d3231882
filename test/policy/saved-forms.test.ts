import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PolicyFile } from '../../src/policy/policy-file.js';
import { createSite } from '../support/site.js';

async function load(content: (workspaces: string) => string | Buffer) {
  const { settings, workspace } = await createSite();
  writeFileSync(settings.home.policy, content(`workspaces: [{ path: '${workspace}' }]`));
  return new PolicyFile(settings).current().rules;
}

test('lines that end in CR alone are read, not taken for one comment', async () => {
  expect((await load((workspaces) => `# mine\rmode: ask\r${workspaces}\r`)).mode).toBe('ask');
});

test('Windows-1252 passes in a comment, and is refused in a pattern', async () => {
  const withComment = (workspaces: string) =>
    Buffer.from(`# é\nmode: ask\n${workspaces}`, 'latin1');
  expect((await load(withComment)).mode).toBe('ask');
  const withPattern = (workspaces: string) =>
    Buffer.from(workspaces.replace(' }', ', deny: privé }'), 'latin1');
  await expect(load(withPattern)).rejects.toThrow('saved as UTF-8');
});

test('curly quotes are not taken into a pattern', async () => {
  const rules = await load((workspaces) =>
    workspaces.replace(' }', `, deny: [“**/private/**”, ‘*.log’, '“kept”'] }`),
  );
  expect(rules.workspaces[0].deny).toEqual(['**/private/**', '*.log', '“kept”']);
});

test('a bare pattern that starts with a star is refused, with the fix', async () => {
  const withStar = (workspaces: string) => workspaces.replace(' }', ', deny: [*.log] }');
  await expect(load(withStar)).rejects.toThrow('put *.log in quotes');
});

test('a key given twice in different letter case is refused', async () => {
  const twice = (workspaces: string) => `mode: ask\nMode: unrestricted\n${workspaces}`;
  await expect(load(twice)).rejects.toThrow('"mode" is given twice');
});
