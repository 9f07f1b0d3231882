import { afterEach, expect, test, vi } from 'vitest';
import { Redactor } from '../../src/journal/redactor.js';
import { DAY } from '../../src/lib/durations.js';
import { startGateway } from '../support/gateway.js';
import { createSite } from '../support/site.js';

afterEach(() => void vi.useRealTimers());

test.each([
  'curl -H "Authorization: Bearer hunter2hunter2"',
  'export API_KEY=hunter2',
  '{"password": "a hunter2"}',
  'git clone https://me:hunter2@example.com/a',
  'login --token hunter2',
  'curl -H "Authorization: token hunter2"',
  'curl -H "Cookie: a=1; session=hunter2"',
  'curl -u me:hunter2 example.com',
  'curl -d "{\\"password\\": \\"hunter2\\"}"',
  'password   =   hunter2',
  'DB_PASS=hunter2 ./migrate',
  { env: { STRIPE_KEY: 'hunter2' } },
  { argv: ['curl', '-u', 'me:hunter2'] },
  'ghp_hunter2hunter2hunter2',
  '-----BEGIN RSA PRIVATE KEY-----\nhunter2',
  { argv: ['login', '--password', 'hunter2'] },
  { env: { MY_SECRET: 'hunter2' } },
])('redacts %j', (value) => {
  expect(JSON.stringify(new Redactor().summarize(value, 1000))).not.toContain('hunter2');
});

test.each([
  'git push -u origin main',
  'sort_key=name',
  'echo cookie: none; rm a',
  { argv: ['sort', '-u', 'a.txt'] },
])('leaves %j alone', (value) => expect(new Redactor().summarize(value, 1000)).toEqual(value));

test('--follow shows a call that matches its filter only once it has ended', async () => {
  const site = await createSite();
  const { journal } = site.records();
  const slow = journal.start({ kind: 'call', tool: 'slow' });
  journal.record({ kind: 'call', tool: 'before' }, { outcome: 'failed' });
  let output = '';
  site.cli(['journal', '-f', '--outcome', 'failed']).stdout.on('data', (text) => (output += text));
  const tools = () => output.match(/\w+$/gm);
  await expect.poll(tools).toEqual(['before']);
  journal.record({ kind: 'call', tool: 'fine' });
  journal.record({ kind: 'call', tool: 'quick' }, { outcome: 'failed' });
  await expect.poll(tools).toEqual(['before', 'quick']);
  journal.finish(slow, { outcome: 'failed' });
  await expect.poll(tools).toEqual(['before', 'quick', 'slow']);
});

test('records calls and refusals with their conversation, bounded and redacted', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const client = await gateway.connect(undefined, 'App \u001b[31m');
  const content = `token=hunter2 ${'x'.repeat(100_000)}`;
  await client.call('write_file', { path: 'a.txt', content }, { 'openai/session': 'chat-1' });
  await client.call('read_file', { path: '../outside' });
  await expect.poll(() => gateway.journal({ kind: 'call' })).toHaveLength(2);

  const lines = String((await gateway.cli(['journal', '--json', '--kind', 'call'])).stdout).split(
    '\n',
  );
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    {
      tool: 'write_file',
      outcome: 'ok',
      grant_id: client.grantId,
      conversation: 'chat-1',
      duration_ms: expect.any(Number),
    },
    { tool: 'read_file', outcome: 'refused', arguments: { path: '../outside' } },
  ]);
  expect(lines[0].length).toBeLessThan(2000);
  expect(lines[0]).not.toContain('hunter2');
  expect((await gateway.cli(['journal'])).stdout).not.toContain('\u001b');
});

test('a change that a crash interrupts reads "outcome unknown"', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const client = await gateway.connect();
  const argv = [process.execPath, '-e', 'setTimeout(() => {}, 60000)'];
  const call = client.call('exec_command', { argv, yield_time_ms: 40_000 }).catch(() => undefined);
  await expect.poll(() => gateway.journal({ outcome: 'running' })).toHaveLength(1);
  await gateway.kill();
  await call;
  expect((await gateway.cli(['journal'])).stdout).toMatch(/outcome unknown +exec_command/);
  await gateway.start();
  expect(gateway.journal({ tool: 'exec_command' })[0].outcome).toBe('unknown');
});

test("keeps 90 days, and anonymous rows cannot push the owner's out", async () => {
  const site = await createSite();
  const { journal, database } = site.records();
  journal.record({ kind: 'call', tool: 'old' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 91 * DAY });
  journal.record({ kind: 'call', tool: 'recent' });
  journal.record({ kind: 'oauth', tool: 'consent_given' });
  database.transaction(() => {
    for (let count = 0; count < 5001; count++)
      journal.record({ kind: 'oauth', tool: 'discovered' });
  });
  await journal.prune();
  expect(
    database.all('SELECT tool, count(*) AS rows FROM journal GROUP BY tool ORDER BY tool'),
  ).toEqual([
    { tool: 'consent_given', rows: 1 },
    { tool: 'discovered', rows: 5000 },
    { tool: 'recent', rows: 1 },
  ]);
});

test('keeps a million rows', async () => {
  const { journal, database } = (await createSite()).records();
  database.run(
    `WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT 1000001)
     INSERT INTO journal (at, kind, tool, outcome) SELECT ?, 'call', 'a', 'ok' FROM counter`,
    Date.now(),
  );
  await journal.prune();
  expect(database.get('SELECT min(id) AS first, count(*) AS rows FROM journal')).toEqual({
    first: 2,
    rows: 1_000_000,
  });
});

test('a database from a newer version is refused', async () => {
  const site = await createSite();
  site.records().database.connection.pragma('user_version = 9999');
  const { exitCode, stderr } = await site.cli(['serve']);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('newer Gatehouse')]);
});
