import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import type { TestClient } from './client.js';

/** Arguments that run a script in Node, with no shell. */
export function nodeScript(source: string, ...args: string[]) {
  return { argv: [process.execPath, '-e', source, '--', ...args] };
}

/** Runs a command to its end, however busy the machine is. */
export function runToEnd(client: TestClient, input: object) {
  return client.call('exec_command', { yield_time_ms: 40_000, ...input });
}

/** Waits until the job's log, from its start, matches. */
export async function expectOutput(client: TestClient, job_id: string, until: string) {
  const reply = await client.call('read_job', { job_id, until, offset: 0 });
  expect(reply.text).toContain('matched=true');
  return reply.body;
}

/** Starts a command, and waits until it has printed the pattern. */
export async function startJob(client: TestClient, input: object, until: string) {
  const started = await client.call('exec_command', { ...input, yield_time_ms: 0 });
  expect(started.text).toMatch(/^job_id=/);
  const { job_id } = started.facts;
  return { job_id, output: await expectOutput(client, job_id, until) };
}

/** A zombie counts as gone. */
export function isAlive(pid: number | string) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return new RegExp(`^ *${pid} +[^Z ]`, 'm').test(table);
}
