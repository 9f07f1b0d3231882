import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startInProcess } from '../support/in-process.js';

const site = await startInProcess({ limits: { repeatWaitMs: 50 } });
const { call } = await site.connect();

test('a repeat waits only a while for the owner, and the question then still stands', async () => {
  site.write({ kept: '' });
  const ask = async () => (await call('delete_path', { path: 'kept', permanent: true })).facts;
  const { approval_id } = await ask();
  expect(await ask()).toMatchObject({ error: 'approval_required', approval_id });
  expect(site.core.gate.approvals.get(approval_id).state).toBe('waiting');
});

test('PowerShell blocks are read 50 deep, and refused beyond', async () => {
  const nested = (depth: number) => `${'& {'.repeat(depth)}git push${'}'.repeat(depth)}`;
  const run = (depth: number) =>
    call('exec_command', { argv: ['pwsh', '-Command', nested(depth)] });
  expect((await run(50)).body).toContain('It pushes');
  expect((await run(51)).facts.error).toBe('too_deeply_nested');
});

test('shell substitutions are read 59 deep, and refused beyond', async () => {
  const nested = (depth: number) => `${'echo $('.repeat(depth)}git push${')'.repeat(depth)}`;
  const run = (depth: number) => call('exec_command', { cmd: nested(depth) });
  expect((await run(59)).body).toContain('It pushes');
  expect((await run(60)).facts.error).toBe('too_deeply_nested');
});

test('a path may lead through 40 links', async () => {
  site.write({ 'link-0': 'end' });
  for (let n = 1; n <= 41; n++) symlinkSync(`link-${n - 1}`, join(site.workspace, `link-${n}`));
  expect((await call('read_file', { path: 'link-40' })).body).toBe('end');
  expect((await call('read_file', { path: 'link-41' })).text).toMatch(
    /^error=invalid_path\n.*links/,
  );
});
