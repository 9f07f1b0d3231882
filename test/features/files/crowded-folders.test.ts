import { existsSync, linkSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startGateway } from '../../support/gateway.js';
import { createRepository } from '../../support/git.js';

// One folder grows from test to test, since filling it is most of the cost.
const gateway = await startGateway();
const { call } = await gateway.connect();
const repository = createRepository(gateway, 'project', { 'crowd/0': '' });
const at = (name: string | number) => join(repository.root, 'crowd', String(name));
let size = 1;

/** With hard links, which are quicker to make than files. Windows allows a file 1,023. */
function growTo(wanted: number) {
  for (; size < wanted; size++) {
    if (size % 1000 === 0) writeFileSync(at(size), '');
    else linkSync(at(size - (size % 1000)), at(size));
  }
}

test('50,001 changed files are not staged', async () => {
  growTo(50_002);
  const reply = await call('git_change', { op: 'stage', workdir: 'project', paths: ['.'] });
  expect(reply.text).toMatch(/^error=too_large.*\nOver 50000 files have changed. Name fewer/);
  expect(repository.git('ls-files')).toBe('crowd/0');
});

test('a listing looks at 100,000 entries, and says so if there are more', async () => {
  growTo(100_001);
  const reply = await call('list_directory', { path: 'project/crowd' });
  expect(reply.facts.incomplete).toBe('true');
  expect(reply.body).toContain('Only 100000 entries were looked at. Use search_files');
});

test('a folder of over 200,000 entries is neither moved nor deleted', async () => {
  const move = () =>
    call('manage_files', { op: 'move', path: 'project/crowd', destination: 'far' });
  // Judging them all takes long. Denied, they stop the move at the first, once they are counted.
  const workspaces = [{ path: gateway.workspace, deny: ['project/crowd/[0-9]*'] }];
  gateway.setPolicy({ workspaces });
  growTo(200_000);
  expect((await move()).facts.error).toBe('secret_path');

  gateway.setPolicy({ mode: 'unrestricted' });
  growTo(200_001);
  const refusals = [
    await move(),
    await call('delete_path', { path: 'project/crowd', recursive: true, permanent: true }),
  ];
  for (const { text } of refusals) {
    expect(text).toMatch(/^error=too_large.*\n.* over 200000 files and folders.* Do it in parts/);
  }
  expect(readdirSync(at(''))).toHaveLength(200_001);
  expect(existsSync(join(gateway.workspace, 'far'))).toBe(false);
});

test('a permanent delete goes past its batches and down its folders, but not through a link', async () => {
  const names = Array.from({ length: 501 }, (_, index) => [`doomed/inner/${index}`, '']);
  gateway.write({ ...Object.fromEntries(names), 'spared/file': 'text' });
  const inWorkspace = (path: string) => join(gateway.workspace, path);
  symlinkSync(inWorkspace('spared'), inWorkspace('doomed/inner/link'), 'junction');
  gateway.setPolicy({ mode: 'unrestricted' });
  await call('delete_path', { path: 'doomed', recursive: true, permanent: true });
  expect(existsSync(inWorkspace('doomed'))).toBe(false);
  expect(readdirSync(inWorkspace('spared'))).toEqual(['file']);
});
