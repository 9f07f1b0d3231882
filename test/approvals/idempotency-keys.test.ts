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
