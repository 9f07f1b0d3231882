import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startInProcess } from '../../support/in-process.js';

const site = await startInProcess();
const { call } = await site.connect();

test('creates a file and its folders, and undo removes them', async () => {
  const { facts } = await call('write_file', { path: 'a/b/c.txt', content: 'é\n' });
  expect(readFileSync(join(site.workspace, 'a/b/c.txt'), 'utf8')).toBe('é\n');
  expect((await call('list_changes', { change_id: facts.change_id })).body).toContain('+é');
  expect((await call('undo', { change_id: facts.change_id })).body).toBe('D a/b/c.txt');
});
