import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { expect, test, vi } from 'vitest';
import { signInChecks } from '../../src/oauth/health.js';
import { DAY, MINUTE, SECOND } from '../../src/lib/durations.js';
import { startInProcess } from '../support/in-process.js';
import { serveOnLoopback } from '../support/loopback.js';
import { CALLBACK, oauthClient } from '../support/oauth.js';
import { PUBLIC_ADDRESS, stubNetwork } from '../support/stub-network.js';
import { holdTimeouts, skipAhead } from '../support/clock.js';

const held: ServerResponse[] = [];
const publisher = await serveOnLoopback(({ url = '' }, response) => {
  if (url.startsWith('/held')) return void held.push(response);
  const client_id = `https://app.example${url}`;
  response.end(JSON.stringify({ client_id, client_name: 'App', redirect_uris: [CALLBACK] }));
});
const { wiring } = stubNetwork({ 'app.example': [PUBLIC_ADDRESS] }, publisher.port);
const site = await startInProcess({ wiring });
const oauth = oauthClient(site);

test.each<[string, number, (size: number) => object]>([
  ['redirect URIs', 20, (n) => ({ redirect_uris: Array(n).fill(CALLBACK) })],
  ['characters in a redirect URI', 1000, (n) => ({ redirect_uris: [CALLBACK.padEnd(n, 'x')] })],
  ['characters in jwks_uri', 1000, (n) => ({ jwks_uri: 'https://app.example/'.padEnd(n, 'x') })],
  ['keys', 20, (n) => ({ jwks: { keys: Array(n).fill({ kty: 'RSA' }) } })],
])('a registration: %s, up to %i', async (_what, limit, metadata) => {
  expect((await oauth.register(metadata(limit))).status).toBe(201);
  const { status, body } = await oauth.register(metadata(limit + 1));
  expect([status, body.error_description]).toEqual([400, expect.stringContaining(`${limit}`)]);
});

test("a client's name is cut past 80 characters", async () => {
  const nameOf = async (length: number) =>
    (await oauth.register({ client_name: 'x'.repeat(length) })).body.client_name;
  expect(await nameOf(80)).toMatch(/^x{80}$/);
  expect(await nameOf(81)).toMatch(/^x{79,80}…$/);
});

test("a metadata document's address may have 500 characters", async () => {
  holdTimeouts(4 * SECOND);
  const open = (length: number) => oauth.authorize('https://app.example/'.padEnd(length, 'x'));
  expect((await open(500)).response.status).toBe(200);
  const { response, html } = await open(501);
  expect([response.status, html]).toEqual([400, expect.stringContaining('over 500 characters')]);
});

test('a ninth new metadata document waits until one of eight has been fetched', async () => {
  holdTimeouts(4 * SECOND);
  const first = Array.from({ length: 8 }, (_, n) =>
    oauth.authorize(`https://app.example/held${n}`),
  );
  await vi.waitUntil(() => held.length === 8, 30_000);
  const ninth = () => oauth.authorize('https://app.example/ninth');
  expect((await ninth()).html).toContain('Too many clients are connecting. Try again.');
  for (const response of held.splice(0)) response.end();
  await Promise.all(first);
  expect((await ninth()).response.status).toBe(200);
});

test('an assertion may last an hour, and clocks may differ by a minute', async () => {
  skipAhead(0);
  const { privateKey, publicKey } = await generateKeyPair('ES256');
  const { client_id } = (
    await oauth.register({
      token_endpoint_auth_method: 'private_key_jwt',
      jwks: { keys: [await exportJWK(publicKey)] },
    })
  ).body;
  async function errorWith(secondsLeft: number) {
    const exp = Math.floor(Date.now() / SECOND) + secondsLeft;
    const claims = { iss: client_id, sub: client_id, aud: site.url, jti: randomUUID(), exp };
    const { body } = await oauth.token({
      ...(await oauth.codeForm(client_id)),
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: await new SignJWT(claims)
        .setProtectedHeader({ alg: 'ES256' })
        .sign(privateKey),
    });
    return body.error;
  }
  for (const seconds of [-59, 3660]) expect(await errorWith(seconds)).toBeUndefined();
  for (const seconds of [-60, 3661]) expect(await errorWith(seconds)).toBe('invalid_client');
});

async function expectWarningForAWeek(name: string) {
  const check = signInChecks(site.core).find((one) => one.name === name);
  skipAhead(7 * DAY - 1);
  expect(await check?.run()).toMatchObject({ state: 'warning' });
  skipAhead(2);
  expect(await check?.run()).toBeUndefined();
}

test('a replayed code is warned of for a week', async () => {
  skipAhead(0);
  await oauth.token((await oauth.connect()).form);
  await expectWarningForAWeek('token reuse');
});

test('so is a token from a reply that was taken for lost', async () => {
  const { refresh, refreshToken } = await oauth.connect();
  const lost = (await refresh(refreshToken)).body;
  skipAhead(20 * MINUTE);
  await refresh(refreshToken);
  await refresh(lost.refresh_token);
  await expectWarningForAWeek('shared tokens');
});
