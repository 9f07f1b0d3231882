import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Grant } from '../grants/grants.js';
import type { IssuedRefreshToken } from '../grants/refresh-tokens.js';
import { parseScopes, type Scope } from '../grants/scopes.js';
import type { Client } from './clients/client.js';
import { OAuthError } from './errors.js';
import { perMinuteByConnection } from './limits.js';
import { Parameters } from './parameters.js';
import type { OAuthParts } from './parts.js';
import { checkResource } from './resource.js';

interface Issue {
  grant: Grant;
  refresh: IssuedRefreshToken;
  scopes: Scope[];
  askedOffline?: boolean;
}

export function registerTokenEndpoint(app: FastifyInstance, oauth: OAuthParts): void {
  function connectionOf(request: FastifyRequest): string | undefined {
    const form = new Parameters(request.body);
    const [refreshToken] = form.all('refresh_token');
    if (refreshToken) return oauth.refreshTokens.grantOf(refreshToken)?.id;
    const [code] = form.all('code');
    return code && oauth.codes.exists(code) ? code : undefined;
  }

  app.post('/oauth/token', perMinuteByConnection(connectionOf), async (request) => {
    const form = new Parameters(request.body);
    const grantType = form.required('grant_type');
    if (grantType !== 'authorization_code' && grantType !== 'refresh_token') {
      throw new OAuthError('unsupported_grant_type', 'Use authorization_code or refresh_token.');
    }
    const client = await oauth.authentication.authenticate(request.headers.authorization, form);
    checkResource(form, oauth.settings);

    const exchange = grantType === 'authorization_code' ? redeemCode : refresh;
    const issue = exchange(oauth, client, form);
    const { scopes, askedOffline } = issue;
    return {
      access_token: await oauth.accessTokens.issue(issue.grant, {
        scopes,
        branch: issue.refresh.branch,
      }),
      token_type: 'Bearer',
      expires_in: oauth.settings.ACCESS_TOKEN_SECONDS,
      refresh_token: issue.refresh.token,
      // ChatGPT warns the owner about any scope that it asked for and does not see here.
      scope: (askedOffline ? [...scopes, 'offline_access'] : scopes).join(' '),
    };
  });
}

function redeemCode(oauth: OAuthParts, client: Client, form: Parameters): Issue {
  const verifier = form.required('code_verifier');
  // A short verifier could be guessed from the challenge, which the browser shows (RFC 7636).
  if (verifier.length < 43) {
    throw new OAuthError('invalid_grant', 'code_verifier must have at least 43 characters.');
  }
  const { grant, approval } = oauth.codes.redeem({
    code: form.required('code'),
    clientId: client.id,
    verifier,
    redirectUri: form.optional('redirect_uri'),
  });
  const issued = oauth.refreshTokens.issue(grant.id);
  oauth.events.record('token_issued', { grantId: grant.id, client: grant.clientName });
  return { grant, refresh: issued, scopes: grant.scopes, askedOffline: approval.askedOffline };
}

function refresh(oauth: OAuthParts, client: Client, form: Parameters): Issue {
  const token = form.required('refresh_token');
  const held = oauth.refreshTokens.grantOf(token);
  if (held?.clientId !== client.id) throw invalidRefreshToken();

  // Clients repeat the scopes that they first asked for, including any that the owner left out.
  const asked = parseScopes(form.optional('scope') ?? '');
  const scopes = held.scopes.filter((scope) => asked.length === 0 || asked.includes(scope));
  if (asked.length > 0 && scopes.length === 0) {
    throw new OAuthError('invalid_scope', 'A refresh cannot add scopes. Authorize again for more.');
  }

  const rotation = oauth.refreshTokens.rotate(token);
  if (!('issued' in rotation)) throw invalidRefreshToken();
  const { grant, issued, result } = rotation;
  oauth.events.record('token_refreshed', {
    grantId: grant.id,
    client: grant.clientName,
    detail: result,
  });
  return { grant, refresh: issued, scopes };
}

function invalidRefreshToken(): OAuthError {
  return new OAuthError('invalid_grant', 'The refresh token is not valid. Connect again.');
}
