import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, expect, test, vi } from 'vitest';
import { DAY, HOUR } from '../../src/lib/durations.js';
import { connectClient, postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { startInProcess } from '../support/in-process.js';
import { oauthClient } from '../support/oauth.js';

afterEach(() => void vi.useRealTimers());

test('with the database locked, a change is refused whole, and nobody is disconnected', async () => {
  const gateway = await startGateway({ ownProcess: true });
  gateway.write({ 'a.txt': 'before' });
  const connection = await oauthClient(gateway).connect(['mcp:read', 'mcp:patch']);
  const client = await connectClient(gateway.url, connection.access);
  const edit = () =>
    client.call('edit_file', { path: 'a.txt', edits: [{ old_text: 'before', new_text: 'after' }] });

  const intruder = new Sqlite(gateway.settings.home.database);
  intruder.exec('BEGIN IMMEDIATE');
  expect((await edit()).facts.error).toBe('database_locked');
  expect(readFileSync(join(gateway.workspace, 'a.txt'), 'utf8')).toBe('before');
  expect((await connection.refresh(connection.refreshToken)).status).toBe(503);
  intruder.close();

  expect((await edit()).isError).toBe(false);
  expect((await connection.refresh(connection.refreshToken)).status).toBe(200);
  expect(gateway.journal({ kind: 'call' }).map(({ outcome }) => outcome)).toEqual(['ok', 'failed']);
});

test('a lock is waited for once, a listing goes on under it, and its row is kept', async () => {
  const gateway = await startInProcess();
  gateway.write({ 'a.txt': 'text' });
  const client = await gateway.connect();
  const write = () => client.call('write_file', { path: 'b.txt', content: 'b' });
  const lockWait = () => gateway.core.database.connection.pragma('busy_timeout', { simple: true });

  const intruder = new Sqlite(gateway.settings.home.database);
  intruder.exec('BEGIN IMMEDIATE');
  expect((await write()).facts.error).toBe('database_locked');
  expect(lockWait()).toBe(10);
  expect((await client.call('list_directory', { path: '.' })).body).toContain('a.txt');
  intruder.close();

  expect((await write()).isError).toBe(false);
  expect(lockWait()).toBe(3000);
  expect(gateway.journal({ tool: 'list_directory' })).toHaveLength(1);
});

test('a damaged database stops the start with one message, and is left as it is', async () => {
  const gateway = await startGateway({ ownProcess: true });
  await gateway.kill('SIGTERM');
  const damaged = readFileSync(gateway.settings.home.database).fill(0x55, 100, 8192);
  writeFileSync(gateway.settings.home.database, damaged);
  const { exitCode, stderr } = await gateway.cli(['start']);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^The database is damaged[^\n]*$/)]);
  expect(readFileSync(gateway.settings.home.database).equals(damaged)).toBe(true);
});

test.each([-30 * DAY, -HOUR, 2 * HOUR, 30 * DAY])(
  'a clock that jumps by %i ms, and back, disconnects nobody',
  async (jump) => {
    const gateway = await startInProcess();
    const connection = await oauthClient(gateway).connect();
    let token = connection.refreshToken;
    vi.useFakeTimers({ toFake: ['Date'] });
    for (const step of [jump, -jump]) {
      vi.setSystemTime(Date.now() + step);
      gateway.core.grants.prune();
      gateway.core.oauth.refreshTokens.prune();
      const { body } = await connection.refresh(token);
      token = body.refresh_token;
      expect((await postRpc(gateway.url, body.access_token, 'tools/list')).status).toBe(200);
    }
  },
);

test('in a flood of anonymous requests a connected client works, and the records stay bounded', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const connection = await oauthClient(gateway).connect();
  const requests = process.env.SOAK === 'long' ? 5000 : 250;
  let sent = 0;
  let isFlooding = true;
  async function stranger() {
    while (sent++ < requests) {
      const oauth = oauthClient(gateway, {
        'cf-connecting-ip': `198.51.${sent >> 8}.${sent & 255}`,
      });
      const { body } = await oauth.register({ client_name: 'x'.repeat(20_000) });
      await (await fetch(oauth.authorization(body.client_id).address)).text();
      await oauth.token({
        grant_type: 'refresh_token',
        client_id: body.client_id,
        refresh_token: 'guess',
      });
      await (await postRpc(gateway.url, 'guess', 'tools/list')).text();
    }
  }
  const flood = Promise.all(Array.from({ length: 16 }, stranger)).finally(
    () => (isFlooding = false),
  );
  const client = await connectClient(gateway.url, connection.access);
  while (isFlooding) expect((await client.call('workspace_info')).isError).toBe(false);
  await flood;

  expect((await connection.refresh(connection.refreshToken)).status).toBe(200);
  const minutes = gateway
    .records()
    .database.all<{ rows: number }>(
      'SELECT count(*) AS rows FROM journal WHERE grant_id IS NULL GROUP BY tool, at / 60000',
    );
  expect(Math.max(...minutes.map(({ rows }) => rows))).toBeLessThanOrEqual(21);
  expect(gateway.records().database.all('SELECT 1 FROM clients').length).toBeLessThanOrEqual(501);
  expect(statSync(join(gateway.settings.home.logs, 'gateway.log')).size).toBeLessThan(2000);
});
