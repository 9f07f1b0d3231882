import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { expect, test, vi } from 'vitest';
import { MINUTE, SECOND } from '../../src/lib/durations.js';
import { skipAhead } from '../support/clock.js';
import { startInProcess } from '../support/in-process.js';
import { serveOnLoopback } from '../support/loopback.js';
import { CALLBACK, oauthClient } from '../support/oauth.js';
import { PUBLIC_ADDRESS, stubNetwork } from '../support/stub-network.js';

import type { ServerResponse } from 'node:http';

const held: ServerResponse[] = [];
const publisher = await serveOnLoopback(({ url = '' }, response) => {
  if (url.startsWith('/held')) return void held.push(response);
  const client_id = `https://app.example${url}`;
  response.end(JSON.stringify({ client_id, client_name: 'App', redirect_uris: [CALLBACK] }));
});
const { wiring } = stubNetwork({ 'app.example': [PUBLIC_ADDRESS] }, publisher.port);
const site = await startInProcess({ wiring, limits: { clientDocumentMs: MINUTE } });
const oauth = oauthClient(site);

test("a metadata document's address may have 500 characters", async () => {
  const open = (length: number) => oauth.authorize('https://app.example/'.padEnd(length, 'x'));
  expect((await open(500)).response.status).toBe(200);
  const { response, html } = await open(501);
  expect([response.status, html]).toEqual([400, expect.stringContaining('over 500 characters')]);
});

test('a ninth new metadata document waits until one of eight has been fetched', async () => {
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
