import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DAY, MINUTE } from '../../src/lib/durations.js';
import { postRpc } from '../support/client.js';
import { startInProcess } from '../support/in-process.js';
import { oauthClient, openConsent, toForm } from '../support/oauth.js';

const gateway = await startInProcess();
const oauth = oauthClient(gateway);
const clientId = (await oauth.register()).body.client_id;
const pass = (milliseconds: number) => vi.setSystemTime(Date.now() + milliseconds);
const from = (address: string) => ({ 'cf-connecting-ip': address });

// The clock stands still, so a slow machine stays within one minute.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

async function expectLimit(limit: number, send: () => Promise<{ status: number }>) {
  for (let count = 0; count < limit; count++) expect((await send()).status).not.toBe(429);
  expect((await send()).status).toBe(429);
}

test.each([
  ['POST', '/oauth/register', 60],
  ['GET', '/oauth/authorize', 120],
  ['POST', '/oauth/consent/none', 120],
  ['POST', '/oauth/token', 120],
  ['POST', '/oauth/revoke', 120],
])('%s %s takes %i requests a minute from one address', async (method, path, limit) => {
  async function send(address: string) {
    const response = await fetch(gateway.url + path, { method, headers: from(address) });
    await response.text();
    return response;
  }
  await expectLimit(limit, () => send('2001:db8:0:1::1'));
  expect((await send('2001:db8:0:1::2')).status).toBe(429);
  expect((await send('2001:db8:0:2::1')).status).not.toBe(429);
  pass(MINUTE + 1);
  expect((await send('2001:db8:0:1::1')).status).not.toBe(429);
});

test('a stranger at the same address is throttled, and a connected client is not', async () => {
  const connected = await oauthClient(gateway, from('198.51.100.7')).connect();
  await expectLimit(120, async () => {
    await postRpc(gateway.url, 'guess', 'tools/list');
    return connected.refresh('guess');
  });
  const { body } = await connected.refresh(connected.refreshToken);
  expect((await postRpc(gateway.url, body.access_token, 'tools/list')).status).toBe(200);
});

test('a connection has 600 token requests a minute', async () => {
  const [busy, other] = [await oauth.connect(), await oauth.connect()];
  // The refused scope spares the disk 600 rotations.
  await expectLimit(600, () => busy.refresh(busy.refreshToken, { scope: 'mcp:shell' }));
  expect((await other.refresh(other.refreshToken)).status).toBe(200);
});

test.each([
  [32 * 1024, 400],
  [32 * 1024 + 1, 413],
])('a body of %i bytes gets a %i', async (bytes, status) => {
  const form = toForm({ a: 'x'.repeat(bytes - 'a='.length) });
  for (const path of ['/oauth/register', '/oauth/token']) {
    expect((await oauth.post(path, form)).status).toBe(status);
  }
});

test('the 501st waiting request ends the oldest, and 20 a minute are journalled', async () => {
  pass(MINUTE);
  const since = Date.now();
  const oldest = await oauth.authorize(clientId);
  const open = (count: number) =>
    openConsent(gateway, oauth.authorization(clientId).address, (address) =>
      fetch(address, { headers: from(`203.0.113.${count % 10}`) }),
    );
  for (let count = 2; count <= 500; count++) await open(count);
  expect(await oldest.reload()).toContain('PIN for request');
  await open(501);
  expect(await oldest.reload()).toContain('This request has ended');

  gateway.core.journal.flush();
  const rows = gateway.core.database.all(
    "SELECT 1 FROM journal WHERE tool = 'consent_requested' AND at = ?",
    since,
  );
  expect(rows).toHaveLength(20);
});

test('the twentieth wrong PIN locks consent only within a day of the others', async () => {
  async function guessWrong(times: number) {
    for (let count = 0; count < times; count++) {
      await (await oauth.authorize(clientId)).submit({ pin: 'wrong' });
    }
    return (await oauth.authorize(clientId)).response.status;
  }
  expect(await guessWrong(19)).toBe(200);
  pass(DAY);
  expect(await guessWrong(19)).toBe(200);
  pass(DAY - 1);
  expect(await guessWrong(1)).toBe(403);
  gateway.core.oauth.lock.unlock();
});
