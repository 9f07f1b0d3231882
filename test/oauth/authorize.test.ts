import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/lib/secrets.js';
import { postRpc } from '../support/client.js';
import { startGateway } from '../support/gateway.js';
import { answerOf, CALLBACK, oauthClient } from '../support/oauth.js';

const gateway = await startGateway({ ownProcess: true });
const oauth = oauthClient(gateway);
const clientId = (await oauth.register()).body.client_id;

describe('discovery', () => {
  test.each(['', '/mcp'])('names one issuer and resource, with the suffix "%s"', async (suffix) => {
    const read = async (name: string) =>
      (await fetch(`${gateway.url}/.well-known/${name}${suffix}`)).json();
    const resource = await read('oauth-protected-resource');
    expect(resource).toMatchObject({
      resource: `${gateway.url}/mcp`,
      authorization_servers: [gateway.url],
    });
    expect(resource.scopes_supported).not.toContain('offline_access');
    for (const name of ['oauth-authorization-server', 'openid-configuration']) {
      expect(await read(name)).toMatchObject({
        issuer: gateway.url,
        code_challenge_methods_supported: ['S256'],
        scopes_supported: [...resource.scopes_supported, 'offline_access'],
      });
    }
  });
});

describe('an authorization request', () => {
  test('for every advertised scope is accepted, and only the ticked ones are granted', async () => {
    const metadata = await (
      await fetch(`${gateway.url}/.well-known/oauth-authorization-server`)
    ).json();
    const form = await oauth.codeForm(clientId, { scope: metadata.scopes_supported.join(' ') }, [
      'mcp:read',
      'mcp:git',
    ]);
    const { body, headers } = await oauth.token(form);
    expect(body.scope).toBe('mcp:read mcp:git offline_access');
    expect(headers.get('cache-control')).toBe('no-store');
  });

  test('cannot be granted a scope that it did not ask for', async () => {
    const form = await oauth.codeForm(clientId, { scope: 'mcp:read' }, ['mcp:read', 'mcp:shell']);
    expect((await oauth.token(form)).body.scope).toBe('mcp:read');
  });

  test.each([
    [{ code_challenge: undefined }, 'invalid_request'],
    [{ code_challenge_method: 'plain' }, 'invalid_request'],
    [{ code_challenge_method: undefined }, 'invalid_request'],
    [{ scope: ['mcp:read', 'mcp:shell'] }, 'invalid_request'],
    [{ response_type: 'token' }, 'unsupported_response_type'],
    [{ scope: 'everything' }, 'invalid_scope'],
    [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
  ])('with %j is answered with %s, the state and the issuer', async (fields, error) => {
    const { response } = await oauth.authorize(clientId, fields);
    expect(response.status).toBe(303);
    expect(Object.fromEntries(answerOf(response))).toMatchObject({
      error,
      state: 'a state & more',
      iss: gateway.url,
    });
  });

  test.each(['/mcp', '/mcp/', '/', '', undefined])('accepts the resource %j', async (path) => {
    const resource = path === undefined ? undefined : gateway.url + path;
    const { body } = await oauth.token({
      ...(await oauth.codeForm(clientId, { resource })),
      resource,
    });
    expect((await postRpc(gateway.url, body.access_token, 'tools/list')).status).toBe(200);
  });

  test('from an unknown client gets a page that says how to reconnect, and no redirect', async () => {
    const { response, html } = await oauth.authorize('client_gone');
    expect([response.status, response.headers.get('location')]).toEqual([400, null]);
    expect(html).toContain('remove the connector');
  });

  test.each([
    `${CALLBACK}/more`,
    `${CALLBACK}?next=1`,
    'http://localhost:7777/callback',
    'http://127.0.0.1:7777@evil.example/callback',
    'https://claude.ai/api/mcp/auth_callback',
  ])('is not redirected to the unregistered %s', async (redirect_uri) => {
    const { response } = await oauth.authorize(clientId, { redirect_uri });
    expect([response.status, response.headers.get('location')]).toEqual([400, null]);
  });

  test('may use any port on loopback', async () => {
    const form = await oauth.codeForm(clientId, {
      redirect_uri: 'http://127.0.0.1:51234/callback',
    });
    expect((await oauth.token(form)).status).toBe(200);
  });
});

describe('a code', () => {
  test('works only with its verifier, redirect, client and resource', async () => {
    const form = await oauth.codeForm(clientId);
    const other = (await oauth.register()).body.client_id;
    for (const wrong of [
      { code_verifier: 'x'.repeat(43) },
      { redirect_uri: `${CALLBACK}2` },
      { client_id: other },
    ]) {
      expect((await oauth.token({ ...form, ...wrong })).body.error).toBe('invalid_grant');
    }
    expect((await oauth.token({ ...form, resource: 'https://other.example' })).body.error).toBe(
      'invalid_target',
    );
    expect((await oauth.token(form)).status).toBe(200);
  });

  test('is refused with a verifier that is too short, even if it matches', async () => {
    const code_verifier = 'x'.repeat(42);
    const form = await oauth.codeForm(clientId, { code_challenge: sha256(code_verifier) });
    expect((await oauth.token({ ...form, code_verifier })).body.error).toBe('invalid_grant');
  });

  test('that is replayed, even after a crash, revokes what it issued', async () => {
    const { form, access, refresh, refreshToken } = await oauth.connect();
    await gateway.restart();
    expect((await oauth.token(form)).body.error).toBe('invalid_grant');
    expect((await postRpc(gateway.url, access, 'tools/list')).status).toBe(401);
    expect((await refresh(refreshToken)).body.error).toBe('invalid_grant');
  });
});
