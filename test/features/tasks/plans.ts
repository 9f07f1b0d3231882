import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import type { TestClient } from '../../support/client.js';
import type { Site } from '../../support/site.js';
import { ColumnCipher } from '../../../src/features/tasks/encryption.js';
import { Seal } from '../../../src/approvals/seal.js';
import { TaskStore } from '../../../src/features/tasks/store.js';
import { Handoffs } from '../../../src/features/tasks/handoffs/store.js';

export const SLOW_POLL = { timeout: 30_000 };

/** A step that runs some JavaScript, so that it needs no particular shell. */
export function script(id: string, code: string, extra: object = {}, workdir?: string) {
  const argv = [process.execPath, '-e', code];
  return { id, tool: 'exec_command', arguments: { argv, workdir }, ...extra };
}

/** Code that adds a line to a file, for counting runs. */
export function note(file: string, line: string) {
  return `fs.appendFileSync(${JSON.stringify(file)}, ${JSON.stringify(`${line}\n`)});`;
}

/** Code that keeps running until a file appears. */
export function holdUntil(file: string) {
  return `setInterval(() => fs.existsSync(${JSON.stringify(file)}) && process.exit(), 25);`;
}

export function linesOf(site: Pick<Site, 'workspace'>, file: string) {
  const path = join(site.workspace, file);
  return existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n') : [];
}

export async function planTask(client: TestClient, steps: object[], criteria: object[] = []) {
  const reply = await client.call('task_plan', { goal: 'A goal', steps, criteria });
  expect(reply.text).toContain('status=planned');
  const { task_id } = reply.facts;
  return {
    id: task_id,
    run: (extra: object = {}) => client.call('task_run', { task_id, ...extra }),
    start: () => client.call('task_run', { task_id, yield_time_ms: 0 }),
    edit: (edit: object) => client.call('task_plan', { task_id, ...edit }),
    show: (extra: object = {}) => client.call('task_status', { task_id, ...extra }),
    status: async () => (await client.call('task_status', { task_id })).facts.status,
  };
}

export async function createRepository(site: Pick<Site, 'workspace' | 'env'>, name: string) {
  const cwd = join(site.workspace, name);
  const options = { env: site.env, extendEnv: false };
  await execa('git', ['init', cwd], options);
  const git = async (...args: string[]) => (await execa('git', args, { ...options, cwd })).stdout;
  await git('config', 'user.name', 'Owner');
  await git('config', 'user.email', 'owner@example.com');
  await git('add', '.');
  await git('commit', '--allow-empty', '-m', 'Start');
  return git;
}

export function storesOf(site: Pick<Site, 'records' | 'settings'>) {
  const { database } = site.records();
  const cipher = new ColumnCipher(new Seal(site.settings.home));
  return { tasks: new TaskStore(database, cipher), handoffs: new Handoffs(database, cipher) };
}
