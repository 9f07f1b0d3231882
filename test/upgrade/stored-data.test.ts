// What an owner stored with release 26533b5 must open whole. make-home.mjs made the archive.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { extract } from 'tar';
import { expect, test, vi } from 'vitest';
import { MINUTE } from '../../src/lib/durations.js';
import { callAdmin } from '../../src/owner/client.js';
import { connectClient } from '../support/client.js';
import { serveInProcess } from '../support/in-process.js';
import { oauthClient } from '../support/oauth.js';
import { createSite } from '../support/site.js';
import { replaceInDatabase } from './relocate.mjs';

const site = await createSite();
const { home } = site.settings;
await extract({ file: join(import.meta.dirname, 'home-26533b5.tar.gz'), cwd: site.root });
const stored = JSON.parse(readFileSync(join(site.root, 'facts.json'), 'utf8'));
writeFileSync(home.policy, readFileSync(home.policy, 'utf8').replaceAll('{{root}}', site.root));
const database = new Sqlite(home.database);
replaceInDatabase(database, '{{root}}', site.root);
database.close();

// The owner updates a minute later, so nothing has expired.
vi.useFakeTimers({ toFake: ['Date'], now: stored.madeAt + MINUTE, shouldAdvanceTime: true });
await serveInProcess(site);
const { client_id, refresh_token } = stored;
const refreshed = await oauthClient(site).token({
  grant_type: 'refresh_token',
  client_id,
  refresh_token,
});
const { call } = await connectClient(site.url, refreshed.body.access_token);
const read = (path: string) => readFileSync(join(site.workspace, path), 'utf8');

test('the grant is listed, and its refresh token gives the same scopes', async () => {
  const scopes = ['delete', 'git', 'patch', 'read', 'shell', 'tasks', 'write'];
  expect(refreshed.body.scope.split(' ').toSorted()).toEqual(scopes.map((name) => `mcp:${name}`));
  expect(JSON.stringify(await callAdmin(site.settings, 'grants'))).toContain('Earlier client');
});

test('the journal has every call, with its client, outcome and arguments', async () => {
  const { stdout } = await site.cli(['journal', '--json', '--kind', 'call']);
  const rows = String(stdout)
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.slice(0, 7).map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
    'edit_file ok',
    'delete_path ok',
    'git_change ok',
    'exec_command ok',
    'task_plan ok',
    'skill ok',
    'task_plan waiting',
  ]);
  expect(rows[0].client).toBe('Earlier client');
  expect(JSON.stringify(rows[0].arguments)).toContain('small.txt');
});

test("the policy's workspace and its denied paths hold", async () => {
  site.write({ 'private/note.txt': 'hidden', 'open/note.txt': 'shown' });
  expect((await call('read_file', { path: 'open/note.txt' })).text).toContain('shown');
  const refused = await call('read_file', { path: 'private/note.txt' });
  expect([refused.isError, refused.text.includes('hidden')]).toEqual([true, false]);
});

test('the changes and the checkpoint are listed', async () => {
  const { text } = await call('list_changes');
  for (const id of [stored.smallChange, stored.largeChange, stored.checkpoint]) {
    expect(text).toContain(id);
  }
});

test('an edit of a small file is shown and undone', async () => {
  const change_id = stored.smallChange;
  expect((await call('list_changes', { change_id })).text).toMatch(/-first[^]*\+second/);
  expect((await call('undo', { change_id })).text).toMatch(/^change_id=/);
  expect(read('small.txt')).toBe('café\r\nfirst\r\n');
});

test('a deleted large file comes back', async () => {
  expect((await call('undo', { change_id: stored.largeChange })).text).toMatch(/^change_id=/);
  expect(read('large.txt') === 'A line of a large file.\n'.repeat(100_000)).toBe(true);
});

test('the checkpoint takes back what a command did', async () => {
  expect(read('project/kept.txt')).toBe('changed\n');
  const { approval_id } = (await call('undo', { change_id: stored.checkpoint })).facts;
  await callAdmin(site.settings, `approvals/${approval_id}/approve`, { method: 'POST' });
  expect((await call('undo', { change_id: stored.checkpoint })).text).toMatch(/^change_id=/);
  expect(read('project/kept.txt')).toBe('before the command\n');
  expect(read('project/removed.txt')).toBe('the command removes this\n');
  expect(existsSync(join(site.workspace, 'project/moved.txt'))).toBe(false);
});

test('the ended job is listed, with its exit code and output', async () => {
  expect((await call('read_job')).text).toContain(stored.job);
  const { facts, body } = await call('read_job', { job_id: stored.job, offset: 0 });
  expect([facts.exit_code, body.trim()]).toEqual(['3', 'héllo from the job']);
});

test('the task is listed, and its plan runs', async () => {
  expect((await call('task_status')).text).toContain('Write two notes');
  expect((await call('task_run', { task_id: stored.task })).facts.status).toBe('ready');
  expect([read('one.txt'), read('two.txt')]).toEqual(['first note', 'second note']);
});

test('the skill is matched and used', async () => {
  expect((await call('skill', { op: 'match', request: 'say hello' })).text).toContain('name=greet');
  const { facts } = await call('skill', { op: 'use', name: 'greet', parameters: { who: 'world' } });
  await call('task_run', { task_id: facts.task_id });
  expect(read('greeting.txt')).toBe('Hello, world');
});

test('the hand-off is listed and claimed', async () => {
  expect((await call('handoff', { op: 'list' })).text).toContain(stored.handoff);
  expect((await call('handoff', { op: 'claim' })).body).toBe('Review the menu');
});

test('the waiting approval shows its call, and lets that call run once', async () => {
  const path = `approvals/${stored.approval}`;
  expect(JSON.stringify(await callAdmin(site.settings, 'approvals'))).toContain(stored.approval);
  expect(JSON.stringify(await callAdmin(site.settings, path))).toContain('A plan that waits');
  await callAdmin(site.settings, `${path}/approve`, { method: 'POST' });
  expect((await call('task_plan', stored.waitingCall)).facts.status).toBe('planned');
  expect((await call('task_plan', stored.waitingCall)).facts.error).toBe('approval_required');
});
