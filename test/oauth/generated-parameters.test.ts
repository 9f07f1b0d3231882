import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startInProcess } from '../support/in-process.js';
import { CALLBACK, oauthClient, toForm } from '../support/oauth.js';
import { stubNetwork } from '../support/stub-network.js';

const gateway = await startInProcess({ wiring: stubNetwork({}, 0).wiring });
const { clientId } = await oauthClient(gateway).connect();

const text = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 12 }),
  fc.constantFrom(
    '',
    '%',
    '\0',
    '\r\nx: y',
    'a.b.c',
    'https://app.example/c',
    'http://[',
    '__proto__',
  ),
);
const around = (...valid: string[]) =>
  fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...valid) },
    text,
    fc.array(text, { maxLength: 2 }),
    fc.constant(undefined),
  );
const seldom = fc.oneof({ weight: 4, arbitrary: fc.constant(undefined) }, text);

const fields = fc.record({
  client_id: around(clientId),
  redirect_uri: around(CALLBACK),
  response_type: around('code'),
  grant_type: around('authorization_code', 'refresh_token'),
  code_challenge: around('a'.repeat(43)),
  code_challenge_method: around('S256'),
  client_assertion_type: around('urn:ietf:params:oauth:client-assertion-type:jwt-bearer'),
  ...Object.fromEntries(
    ['state', 'code', 'code_verifier', 'refresh_token', 'token'].map((name) => [name, around('x')]),
  ),
  ...Object.fromEntries(
    ['scope', 'resource', 'client_secret', 'client_assertion'].map((name) => [name, seldom]),
  ),
});

let callers = 0;
/** A new address each time, so that the rate limit does not answer in the endpoint's place. */
const stranger = () => ({ 'cf-connecting-ip': `198.51.${++callers >> 8}.${callers & 255}` });

test('no authorization request fails the server or is sent to an unregistered address', async () => {
  const property = fc.asyncProperty(fields, async (query) => {
    const response = await fetch(`${gateway.url}/oauth/authorize?${toForm(query).toString()}`, {
      headers: stranger(),
      redirect: 'manual',
    });
    await response.text();
    expect([200, 303, 400]).toContain(response.status);
    expect((response.headers.get('location') ?? `${CALLBACK}?`).startsWith(`${CALLBACK}?`)).toBe(
      true,
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each(['token', 'revoke', 'register'])(
  'no body sent to /oauth/%s fails the server or changes a grant',
  async (endpoint) => {
    const before = gateway.core.grants.listLive();
    const body = fc.oneof(
      fields.map(toForm),
      fields.map((value) => JSON.stringify(value)),
      fc.json(),
      text,
    );
    const property = fc.asyncProperty(body, async (sent) => {
      const type = typeof sent === 'string' ? { 'content-type': 'application/json' } : {};
      const answer = await oauthClient(gateway, stranger()).post(`/oauth/${endpoint}`, sent, type);
      expect([200, 400, 401]).toContain(answer.status);
      expect(answer.body).not.toHaveProperty('access_token');
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
    expect(gateway.core.grants.listLive()).toEqual(before);
  },
);
