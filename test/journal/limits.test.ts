import { expect, onTestFinished, test, vi } from 'vitest';
import { callAdmin } from '../../src/owner/client.js';
import { HostConnection } from '../../src/jobs/host-connection.js';
import { HOUR } from '../../src/lib/durations.js';
import { Seal } from '../../src/approvals/seal.js';
import { ColumnCipher } from '../../src/features/tasks/encryption.js';
import { Handoffs } from '../../src/features/tasks/handoffs/store.js';
import { startInProcess } from '../support/in-process.js';
import { nodeScript, runToEnd } from '../support/jobs.js';
import { planTask } from '../features/tasks/plans.js';

const site = await startInProcess();
const client = await site.connect();
const text = (length: number) => 'x '.repeat(length).slice(0, length);

/** The arguments as the journal has them. They need not be valid to be recorded. */
async function recorded(input: object) {
  await client.call('list_changes', input);
  site.core.journal.flush();
  return JSON.parse(site.journal({ tool: 'list_changes' })[0].arguments ?? '');
}

test('the journal cuts a text past 1,000 characters, and the arguments past 4,000', async () => {
  expect(await recorded({ a: text(1000), b: text(1001) })).toEqual({
    a: text(1000),
    b: `${text(1000)}… (1001 characters)`,
  });
  const ofLength = (length: number) => {
    const input = { a: text(1000), b: text(1000), c: text(1000), d: '' };
    return { ...input, d: text(length - JSON.stringify(input).length) };
  };
  expect(await recorded(ofLength(4000))).toEqual(ofLength(4000));
  expect((await recorded(ofLength(4001))).shortened).toMatch(/^\{"a".{1995,1996}…$/);
});

test('the journal keeps 50 items of a list, and five levels', async () => {
  const { list, deep } = await recorded({ list: Array(51).fill(0), deep: [[[[0, [0]]]]] });
  expect(list.slice(49)).toEqual([0, '… 1 more']);
  expect(deep).toEqual([[[[0, '…']]]]);
});

test("a step's evidence keeps both ends of a reply, 2,000 characters in all", async () => {
  site.write({ 'long.txt': `${text(2000)}end` });
  const task = await planTask(client, [
    { id: 'a', tool: 'read_file', arguments: { path: 'long.txt' } },
  ]);
  await task.run();
  const { body } = await task.show({ step_id: 'a' });
  expect(body).toMatch(/path=long.txt [^]*\[\d+ characters left out.\]\n {2}.{997}end/);
});

test("a check's command is ended after an hour, and the check fails", async () => {
  // The host keeps the time in a process of its own, so the hour is shortened on its way there.
  const { request } = Object.getOwnPropertyDescriptors(HostConnection.prototype);
  const spy = vi.spyOn(HostConnection.prototype, 'request');
  onTestFinished(() => spy.mockRestore());
  spy.mockImplementation(function (this: HostConnection, op, input) {
    const isHour = 'timeoutMs' in input && input.timeoutMs === HOUR;
    return Reflect.apply(request.value!, this, [op, isHour ? { ...input, timeoutMs: 1 } : input]);
  });
  const check = { cmd: 'sleep 600' };
  const task = await planTask(client, [{ id: 'a', tool: 'workspace_info', check }]);
  expect((await task.run()).facts.status).toBe('failed');
  expect((await task.show({ step_id: 'a' })).body).toContain('timed_out');
});

test('the owner gets the latest 200 hand-offs and tasks', async () => {
  const steps = [{ id: 'look', tool: 'workspace_info' }];
  for (const count of [100, 100, 1]) {
    const planner = await site.connect();
    for (let n = 0; n < count; n++) await planTask(planner, steps);
  }
  expect(await callAdmin(site.settings, 'tasks')).toHaveLength(200);

  const handoffs = new Handoffs(site.core.database, new ColumnCipher(new Seal(site.settings.home)));
  site.core.database.transaction(() => {
    for (let n = 0; n < 201; n++)
      handoffs.end(handoffs.submit(`r${n}`, 'Work').handoff.id, 'done', 'Report');
  });
  expect(await callAdmin(site.settings, 'handoffs')).toHaveLength(200);
});

test.each<[string, number, (size: number) => string]>([
  ['journal rows', 1000, (n) => `journal?limit=${n}`],
  ['characters in a journal filter', 500, (n) => `journal?text=${'x'.repeat(n)}`],
  ['changes', 200, (n) => `changes?limit=${n}`],
  ['jobs', 2000, (n) => `jobs?limit=${n}`],
])('the admin API: %s, up to %i', async (_what, limit, path) => {
  await callAdmin(site.settings, path(limit));
  await expect(callAdmin(site.settings, path(limit + 1))).rejects.toThrow(`${limit}`);
});

test("a hand-off's request id may have 100 characters, and its wait an hour", async () => {
  const submit = (body: object) =>
    callAdmin(site.settings, 'handoffs', { method: 'POST', body: { text: 'Work', ...body } });
  const request_id = 'x'.repeat(100);
  await submit({ request_id });
  await expect(submit({ request_id: `${request_id}x` })).rejects.toThrow('100');
  await expect(submit({ request_id, wait_ms: HOUR + 1 })).rejects.toThrow(`${HOUR}`);
});

test('the admin API takes a body of 1 MB', async () => {
  const send = (bytes: number) =>
    callAdmin(site.settings, 'resume', { method: 'POST', body: 'x'.repeat(bytes - '""'.length) });
  await send(1024 * 1024);
  await expect(send(1024 * 1024 + 1)).rejects.toThrow('too large');
});

test("the owner reads a job's output 64 KB at a time", async () => {
  const script = nodeScript("process.stdout.write('x'.repeat(64 * 1024 + 1))");
  const { job_id } = (await runToEnd(client, script)).facts;
  const page = (offset: number) =>
    callAdmin(site.settings, `jobs/${job_id}/output?offset=${offset}`);
  expect(await page(0)).toMatchObject({ nextOffset: 64 * 1024 });
  expect(await page(64 * 1024)).toMatchObject({ text: 'x' });
});
