import { describe, expect, test } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { CALLBACK, oauthClient } from '../support/oauth.js';

const SECRET = 'a+secret/with%signs';
const gateway = await startGateway({
  env: { GATEHOUSE_CLIENT_ID: 'mine', GATEHOUSE_CLIENT_SECRET: SECRET },
});
const oauth = oauthClient(gateway);
const basic = (id: string, secret: string) => ({
  authorization: `Basic ${btoa(`${id}:${secret}`)}`,
});

describe('registration', () => {
  test.each([
    'https://evil.example/cb',
    'javascript:alert(1)',
    'http://127.0.0.1.evil.example/',
    'http://127.0.0.1/cb#x',
    'https://chatgpt.com/connector/oauth/a/../../x',
  ])('refuses the redirect %s', async (uri) => {
    const { status, body } = await oauth.register({ redirect_uris: [uri] });
    expect([status, body.error]).toEqual([400, 'invalid_redirect_uri']);
  });

  test("accepts ChatGPT's form, whose secret is then required", async () => {
    const redirect_uri = 'https://chatgpt.com/connector/oauth/AbC-123';
    const { status, body } = await oauth.register({
      redirect_uris: [redirect_uri],
      application_type: 'native',
      token_endpoint_auth_method: 'client_secret_post',
    });
    expect(status).toBe(201);
    const form = await oauth.codeForm(body.client_id, { redirect_uri });
    for (const client_secret of [undefined, 'wrong']) {
      const refused = await oauth.token({ ...form, client_secret });
      expect([refused.status, refused.body.error]).toEqual([401, 'invalid_client']);
      expect(refused.headers.get('www-authenticate')).toContain('Basic');
    }
    expect((await oauth.token({ ...form, client_secret: body.client_secret })).status).toBe(200);
  });

  test('in a flood stays bounded, and evicts neither a connected nor a consenting client', async () => {
    const connected = await oauth.connect();
    const deciding = (await oauth.register()).body.client_id;
    const consent = await oauth.authorize(deciding);
    for (let count = 0; count < 520; count++) {
      await oauthClient(gateway, { 'cf-connecting-ip': `203.0.113.${count % 200}` }).register();
    }
    const { database } = gateway.records();
    expect(database.get('SELECT count(*) AS n FROM clients WHERE consented_at IS NULL')).toEqual({
      n: 500,
    });
    expect((await connected.refresh(connected.refreshToken)).status).toBe(200);
    const code = (await consent.approve()).get('code') ?? '';
    const form = {
      grant_type: 'authorization_code',
      client_id: deciding,
      code,
      code_verifier: consent.verifier,
    };
    expect((await oauth.token(form)).status).toBe(200);
  });
});

test.each([SECRET, encodeURIComponent(SECRET)])(
  'the pre-registered client signs in with Basic %s',
  async (secret) => {
    const form = { ...(await oauth.codeForm('mine')), client_id: undefined };
    expect((await oauth.token(form, basic('mine', 'wrong'))).status).toBe(401);
    expect((await oauth.token(form, basic('mine', secret))).status).toBe(200);
  },
);

test('GATEHOUSE_REDIRECT_URIS replaces the defaults', async () => {
  const strict = oauthClient(
    await startGateway({ env: { GATEHOUSE_REDIRECT_URIS: 'https://app.example/cb' } }),
  );
  expect((await strict.register({ redirect_uris: [CALLBACK] })).status).toBe(400);
  expect((await strict.register({ redirect_uris: ['https://app.example/cb'] })).status).toBe(201);
});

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
