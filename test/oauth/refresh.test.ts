import { decodeJwt, decodeProtectedHeader, UnsecuredJWT } from 'jose';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/lib/durations.js';
import { postRpc } from '../support/client.js';
import { startInProcess } from '../support/in-process.js';
import { oauthClient, toForm } from '../support/oauth.js';

const gateway = await startInProcess();
const oauth = oauthClient(gateway);
const statusWith = async (token: string) =>
  (await postRpc(gateway.url, token, 'tools/list')).status;
const pass = (milliseconds: number) => vi.setSystemTime(Date.now() + milliseconds);

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

test('an access token follows RFC 9068, cannot be altered, and expires', async () => {
  const { access, clientId } = await oauth.connect();
  expect(decodeProtectedHeader(access)).toEqual({ alg: 'RS256', typ: 'at+jwt' });
  const claims = decodeJwt(access);
  expect(claims).toMatchObject({
    iss: gateway.url,
    aud: `${gateway.url}/mcp`,
    sub: 'owner',
    client_id: clientId,
    scope: 'mcp:read',
    jti: expect.any(String),
  });
  const [header, , signature] = access.split('.');
  const widened = Buffer.from(JSON.stringify({ ...claims, scope: 'mcp:shell' })).toString(
    'base64url',
  );
  expect(await statusWith(`${header}.${widened}.${signature}`)).toBe(401);
  expect(await statusWith(new UnsecuredJWT(claims).encode())).toBe(401);
  expect(await statusWith(access)).toBe(200);

  pass(HOUR);
  const expired = await fetch(`${gateway.url}/mcp`, {
    headers: { authorization: `Bearer ${access}` },
  });
  expect(expired.status).toBe(401);
  expect(expired.headers.get('www-authenticate')).toContain('error="invalid_token"');
});

test('five refreshes at once with one token all get working tokens', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  const answers = await Promise.all(Array.from({ length: 5 }, () => refresh(refreshToken)));
  pass(30 * MINUTE);
  for (const { body } of answers) {
    expect(await statusWith(body.access_token)).toBe(200);
    expect((await refresh(body.refresh_token)).status).toBe(200);
  }
});

test('a token three rotations old is honoured at eight minutes, and revokes the grant later', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  let latest = { refresh_token: refreshToken, access_token: '' };
  for (let rotation = 0; rotation < 3; rotation++)
    latest = (await refresh(latest.refresh_token)).body;
  pass(8 * MINUTE);
  expect((await refresh(refreshToken)).status).toBe(200);

  pass(2 * MINUTE);
  expect((await refresh(refreshToken)).body.error).toBe('invalid_grant');
  expect(await statusWith(latest.access_token)).toBe(401);
  expect((await refresh(latest.refresh_token)).body.error).toBe('invalid_grant');
  expect(gateway.journal({ tool: 'grant_revoked' })[0].detail).toBe('reason=refresh_reuse');
  expect(await gateway.core.health.report()).toContainEqual(
    expect.objectContaining({ name: 'token reuse', state: 'warning' }),
  );
});

test('a lost reply is made good, and the owner is warned if its tokens turn up', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  const lost = (await refresh(refreshToken)).body;
  pass(20 * MINUTE);
  const second = await refresh(refreshToken);
  expect(await statusWith(second.body.access_token)).toBe(200);
  const warning = expect.objectContaining({ name: 'shared tokens', state: 'warning' });
  expect(await gateway.core.health.report()).not.toContainEqual(warning);
  expect((await refresh(lost.refresh_token)).body.error).toBe('invalid_grant');
  expect(await gateway.core.health.report()).toContainEqual(warning);
  expect(await statusWith(lost.access_token)).toBe(401);
  expect((await refresh(second.body.refresh_token)).status).toBe(200);
});

test('a reply whose access token was used was not lost', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  const { access_token } = (await refresh(refreshToken)).body;
  await statusWith(access_token);
  pass(20 * MINUTE);
  expect((await refresh(refreshToken)).body.error).toBe('invalid_grant');
  expect(await statusWith(access_token)).toBe(401);
});

test('the seventeenth branch crowds out the oldest, and the grant lives on', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  const branches = [];
  for (let count = 0; count < 17; count++)
    branches.push((await refresh(refreshToken)).body.refresh_token);
  expect((await refresh(branches[0])).body.error).toBe('invalid_grant');
  for (const branch of branches.slice(1)) expect((await refresh(branch)).status).toBe(200);
});

test('a refresh can narrow its scopes and never widen them', async () => {
  const { refresh, refreshToken } = await oauth.connect(['mcp:read', 'mcp:git']);
  expect((await refresh(refreshToken, { scope: 'mcp:read mcp:shell' })).body.scope).toBe(
    'mcp:read',
  );
  expect((await refresh(refreshToken, { scope: 'mcp:shell' })).body.error).toBe('invalid_scope');
  expect((await refresh(refreshToken)).body.scope).toBe('mcp:read mcp:git');
});

test('a grant lasts through 120 days of use, and lapses after 90 idle ones', async () => {
  const connection = await oauth.connect();
  let token = connection.refreshToken;
  for (let day = 0; day < 120; day += 4) {
    pass(4 * DAY);
    gateway.core.grants.prune();
    gateway.core.oauth.refreshTokens.prune();
    const { status, body } = await connection.refresh(token);
    expect(status).toBe(200);
    token = body.refresh_token;
  }
  pass(90 * DAY);
  expect((await connection.refresh(token)).body.error).toBe('invalid_grant');
});

test('a code and a consent page expire', async () => {
  const clientId = (await oauth.register()).body.client_id;
  const form = await oauth.codeForm(clientId);
  const consent = await oauth.authorize(clientId);
  const pin = await consent.pin();
  pass(2 * MINUTE);
  expect((await oauth.token(form)).body.error).toBe('invalid_grant');
  pass(8 * MINUTE - 1);
  expect(await consent.reload()).toContain('PIN for request');
  pass(1);
  expect((await consent.submit({ pin })).status).toBe(400);
});

test.each(['access', 'refreshToken'] as const)(
  'its own client, and no other, can revoke by %s',
  async (kind) => {
    const [mine, other] = [await oauth.connect(), await oauth.connect()];
    const revoke = (client_id: string) =>
      oauth.post('/oauth/revoke', toForm({ client_id, token: mine[kind] }));
    expect((await other.refresh(mine.refreshToken)).body.error).toBe('invalid_grant');
    expect((await revoke(other.clientId)).status).toBe(200);
    expect(await statusWith(mine.access)).toBe(200);
    expect((await revoke(mine.clientId)).status).toBe(200);
    expect(await statusWith(mine.access)).toBe(401);
  },
);
