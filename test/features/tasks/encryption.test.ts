import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { TaskSummary } from '../../../src/features/tasks/routes.js';
import { startGateway } from '../../../src/gateway/gateway.js';
import { installRoot } from '../../../src/lib/install.js';
import { callAdmin } from '../../../src/owner/client.js';
import { connect } from '../../../src/store/database.js';
import { onCleanUp } from '../../support/cleanup.js';
import { startInProcess } from '../../support/in-process.js';
import { createSite, type Site } from '../../support/site.js';
import { planTask, storesOf } from './plans.js';

const SECRET = 'plum-otter-42';
const step = { id: 'read', tool: 'read_file', arguments: { path: 'notes.txt' } };
const write = { id: 'write', tool: 'write_file', arguments: { path: 'a', content: SECRET } };
const skill = {
  description: 'Signs in',
  triggers: [],
  parameters: {},
  plan: { goal: SECRET, criteria: [], steps: [write] },
};

/** The database and its write-ahead log, where they hold the secret. */
function leaks({ home }: Pick<Site, 'home'>) {
  const files = readdirSync(home).filter((name) => name.startsWith('gatehouse.db'));
  expect(files).not.toEqual([]);
  return files.filter((name) => readFileSync(join(home, name)).includes(SECRET));
}

test('plans, evidence, worktrees, skills and hand-offs are not stored in the clear', async () => {
  const site = await startInProcess();
  const client = await site.connect();
  site.write({ 'notes.txt': SECRET });
  const read = await planTask(client, [step]);
  await read.run();
  const planned = await planTask(client, [write]);
  storesOf(site).tasks.update(planned.id, { worktrees: [SECRET] });
  expect((await client.call('skill', { op: 'save', name: 'sign-in', ...skill })).isError).toBe(
    false,
  );
  await callAdmin(site.settings, 'handoffs', {
    method: 'POST',
    body: { request_id: 'r', text: SECRET },
  });

  expect((await read.show({ step_id: 'read' })).body).toContain(SECRET);
  expect((await planned.show({ step_id: 'write' })).body).toContain(SECRET);
  expect(leaks(site)).toEqual([]);
});

test('what release 0.1.0 stored is encrypted, and leaves the file, deleted rows included', async () => {
  const site = await createSite();
  const old = connect(join(site.home, 'gatehouse.db'));
  old.pragma('journal_mode = WAL');
  const migrations = join(installRoot, 'migrations');
  for (const name of readdirSync(migrations).sort().slice(0, 10)) {
    old.exec(readFileSync(join(migrations, name), 'utf8'));
  }
  old.pragma('user_version = 10');
  const details = {
    client: 'Old',
    scopes: [],
    goal: SECRET,
    worktrees: [],
    criteria: [],
    verdicts: [],
  };
  const progress = { result: { passed: true, at: 1, text: SECRET } };
  const insert = (table: string, ...values: unknown[]) =>
    old.prepare(`INSERT INTO ${table} VALUES (${values.map(() => '?').join()})`).run(...values);
  const now = Date.now();
  insert('tasks', 'task_1', 'grant_1', 'ready', null, 1, JSON.stringify(details), now, now);
  insert(
    'task_steps',
    'task_1',
    'write',
    0,
    'unverified',
    1,
    JSON.stringify(progress),
    JSON.stringify(write),
  );
  insert('skills', 'kept', JSON.stringify(skill), now);
  insert('skills', 'deleted', SECRET.repeat(5000), now);
  insert('handoffs', 'handoff_1', 'r', SECRET, 'done', null, null, null, null, SECRET, now, now);
  old.exec("DELETE FROM skills WHERE name = 'deleted'");
  old.close();
  expect(leaks(site)).toEqual(['gatehouse.db']);

  const gateway = await startGateway(site.settings);
  onCleanUp(() => gateway.stop());
  expect(leaks(site)).toEqual([]);
  const { tasks, handoffs } = storesOf(site);
  expect(tasks.get('task_1')).toMatchObject({ ...details, status: 'ready' });
  expect(tasks.steps('task_1')).toEqual([
    { plan: write, progress, status: 'unverified', attempt: 1 },
  ]);
  expect(handoffs.get('r')).toMatchObject({ text: SECRET, report: SECRET, progress: null });
  const shown = await (await site.connect()).call('skill', { op: 'show', name: 'kept' });
  expect(JSON.parse(shown.body)).toEqual(skill);
});

test('a replaced key gives a clear failure, and the old key brings everything back', async () => {
  const site = await createSite();
  const first = await startGateway(site.settings);
  const client = await site.connect();
  const task = await planTask(client, [write]);
  await client.call('skill', { op: 'save', name: 'sign-in', ...skill });
  storesOf(site).handoffs.submit('r', 'Work');
  await first.stop();
  storesOf(site).tasks.update(task.id, { status: 'running' });
  const keyFile = join(site.home, 'keys', 'approvals.key');
  const key = readFileSync(keyFile);
  writeFileSync(keyFile, 'another');

  const second = await startGateway(site.settings);
  onCleanUp(() => second.stop());
  const [listed] = await callAdmin<TaskSummary[]>(site.settings, 'tasks');
  expect(listed).toMatchObject({ status: 'cancelled', goal: '(unreadable)' });
  const use = () => client.call('skill', { op: 'use', name: 'sign-in' });
  for (const reply of [await task.show(), await task.run(), await use()]) {
    expect(reply.text).toMatch(/^error=key_replaced\n.*approvals\.key/);
  }
  expect((await client.call('skill', { op: 'list' })).body).toMatch(/sign-in.*cannot be decrypted/);
  expect((await client.call('handoff', { op: 'list' })).facts.open).toBe('0');

  writeFileSync(keyFile, key);
  expect((await task.run()).facts.status).toBe('ready');
  expect((await use()).facts.status).toBe('planned');
  expect((await client.call('handoff', { op: 'list' })).facts.open).toBe('1');
});
