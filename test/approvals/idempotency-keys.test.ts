import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startGateway } from '../support/gateway.js';

test('the database alone cannot confirm a guess at the arguments of a repeatable call', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const client = await gateway.connect();
  const append = () =>
    client.call('write_file', { path: 'log', content: 'a', mode: 'append', request_id: 'one' });
  await append();
  await gateway.restart();
  expect((await append()).facts.repeated).toBe('true');

  await gateway.kill();
  rmSync(join(gateway.home, 'keys', 'approvals.key'));
  await gateway.start();
  expect((await append()).facts.repeated).toBeUndefined();
  expect(readFileSync(join(gateway.workspace, 'log'), 'utf8')).toBe('aa');
});

test('a repeat that waits for another time, or gives another reason, starts no second job', async () => {
  const client = await (await startGateway()).connect();
  const input = { argv: [process.execPath, '-e', '1'], request_id: 'one' };
  const first = await client.call('exec_command', { ...input, yield_time_ms: 0 });
  const second = await client.call('exec_command', {
    ...input,
    yield_time_ms: 30_000,
    justification: 'Again',
  });
  expect(second.facts).toMatchObject({ job_id: first.facts.job_id, repeated: 'true' });
});
