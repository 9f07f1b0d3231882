import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { callAdmin } from '../../../src/owner/client.js';
import { MINUTE } from '../../../src/lib/durations.js';
import type { Handoff } from '../../../src/features/tasks/handoffs/store.js';
import { startGateway } from '../../support/gateway.js';
import { startInProcess } from '../../support/in-process.js';

const site = await startInProcess();
const client = await site.connect(['mcp:tasks']);
const SLOW_POLL = { timeout: 30_000 };
afterEach(() => void vi.useRealTimers());

function submit(request_id: string, text = 'Review this', wait_ms = 0) {
  const body = { request_id, text, wait_ms };
  return callAdmin<Handoff>(site.settings, 'handoffs', { method: 'POST', body });
}

function inChat(conversation: string, input: object) {
  return client.call('handoff', input, { 'openai/session': conversation });
}

test('a hand-off makes its round trip across a restart, and a retry joins it', async () => {
  const gateway = await startGateway({ ownProcess: true });
  const chat = await gateway.connect(['mcp:tasks']);
  gateway.write({ 'spec.md': Buffer.from('\ufeff# Café\r\nCheck the menu.', 'utf16le') });
  const args = ['handoff', '--file', join(gateway.workspace, 'spec.md'), '--request-id', 'menu'];
  const sender = gateway.cli(args);

  const listed = async () => (await chat.call('handoff', { op: 'list' })).text;
  await expect.poll(listed, SLOW_POLL).toMatch(/status=queued # Café$/);
  const claimed = await chat.call('handoff', { op: 'claim' });
  expect(claimed.body).toBe('# Café\r\nCheck the menu.');

  await gateway.restart();
  const { handoff_id } = claimed.facts;
  await chat.call('handoff', { op: 'done', handoff_id, report: 'Fine.\n\t\u001b[2JAll of it.' });
  const expected = { exitCode: 0, stdout: 'Fine.\n\t\\u001b[2JAll of it.' };
  expect(await sender).toMatchObject(expected);

  await gateway.restart();
  expect(await gateway.cli(args)).toMatchObject(expected);
  expect(await listed()).toBe('open=0');
});

test('the API waits for the report, and a blocked one makes the command fail', async () => {
  const { id: handoff_id } = await submit('blocked');
  const waiting = submit('blocked', 'Review this', 50_000);
  await inChat('a', { op: 'claim', handoff_id });
  const report = { op: 'blocked', handoff_id, report: 'No access.' };
  await inChat('a', report);
  expect(await waiting).toMatchObject({ id: handoff_id, status: 'blocked', report: 'No access.' });

  expect((await inChat('a', report)).isError).toBe(false);
  expect((await inChat('a', { ...report, op: 'done' })).facts.error).toBe('ended');
  const args = ['handoff', '--file', '-', '--request-id', 'blocked'];
  expect(await site.cli(args, { input: 'Review this' })).toMatchObject({
    exitCode: 1,
    stdout: 'No access.',
  });
});

test('a claim is exclusive until it goes quiet', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { id: handoff_id } = await submit('quiet');
  await inChat('a', { op: 'claim', handoff_id });
  vi.advanceTimersByTime(20 * MINUTE);
  await inChat('a', { op: 'progress', handoff_id, report: 'Half way.' });
  vi.advanceTimersByTime(20 * MINUTE);
  expect((await inChat('b', { op: 'claim', handoff_id })).facts.error).toBe('claimed');

  vi.advanceTimersByTime(11 * MINUTE);
  expect((await inChat('b', { op: 'claim', handoff_id })).body).toContain('Half way.');
  const late = await inChat('a', { op: 'done', handoff_id, report: 'Late.' });
  expect(late.facts.error).toBe('not_claimed');
});

test('a wait can time out, and a request can be withdrawn', async () => {
  const args = ['handoff', '--file', '-', '--request-id', 'slow', '--timeout', '0'];
  expect((await site.cli(args, { input: 'Later' })).stderr).toContain('No report yet');
  expect((await site.cli(['handoff', '--cancel', 'slow'])).stdout).toBe('slow is cancelled.');
  expect((await inChat('a', { op: 'claim', handoff_id: 'slow' })).facts.error).toBe('ended');
});

test('the longest request and progress fit one reply, and a report has its limit', async () => {
  const text = 'r'.repeat(18_000);
  const { id: handoff_id } = await submit('longest', text);
  const send = (op: string, length: number) =>
    inChat('a', { op, handoff_id, report: 'p'.repeat(length) });
  await inChat('a', { op: 'claim', handoff_id });
  expect((await send('progress', 1501)).text).toContain('at most 1500 characters');
  await send('progress', 1500);
  expect((await inChat('a', { op: 'claim', handoff_id })).body).toMatch(
    /^r{18000}\n.*\n.* p{1500}$/,
  );

  expect((await send('done', 100_001)).text).toMatch(/invalid_arguments[^]*100000/);
  await send('done', 100_000);
  expect((await submit('longest', text)).report).toHaveLength(100_000);
});

test('bad requests are refused with the reason', async () => {
  await submit('taken');
  await expect(submit('taken', 'Something else')).rejects.toThrow('Choose a new id');
  await expect(submit('empty', ' \n')).rejects.toThrow('is empty');
  await expect(submit('long', 'x'.repeat(18_001))).rejects.toThrow('over 18000 characters');
  expect((await site.cli(['handoff'])).exitCode).toBe(2);

  const open = Number((await inChat('a', { op: 'list' })).facts.open);
  for (let count = open; count < 100; count++) await submit(`filler-${count}`);
  await expect(submit('one-too-many')).rejects.toThrow('100 hand-offs are open');
});
