import type { Settings } from '../../config/settings.js';
import type { ScopeInfo } from '../../grants/scopes.js';
import type { Client } from '../clients/client.js';
import type { ClientDirectory } from '../clients/directory.js';
import { OAuthError } from '../errors.js';
import type { Parameters } from '../parameters.js';
import { isPermittedRedirect, matchesRedirect } from '../redirects.js';
import { checkResource } from '../resource.js';

/** Scopes that clients request by default, and that grant nothing here. */
const HARMLESS_SCOPES = ['offline_access', 'openid', 'email', 'profile'];

/** The verified redirect target. Until it is known, errors are shown and not redirected. */
export interface Destination {
  client: Client;
  redirectUri: string;
  state?: string;
}

export interface AuthorizationRequest extends Destination {
  codeChallenge: string;
  scopes: ScopeInfo[];
  askedOffline: boolean;
}

interface Parts {
  settings: Settings;
  directory: ClientDirectory;
  offeredScopes(): ScopeInfo[];
}

export async function checkDestination(query: Parameters, oauth: Parts): Promise<Destination> {
  const client = await oauth.directory.find(query.required('client_id'));
  if (!client) throw new OAuthError('invalid_client', 'Gatehouse does not know this app.');

  const onlyUri = client.redirectUris?.length === 1 ? client.redirectUris[0] : undefined;
  const redirectUri = query.optional('redirect_uri') ?? onlyUri ?? query.required('redirect_uri');
  if (client.redirectUris && !matchesRedirect(client.redirectUris, redirectUri)) {
    throw new OAuthError('invalid_request', 'The app did not register this redirect_uri.');
  }
  if (!isPermittedRedirect(oauth.settings.REDIRECT_URIS, redirectUri)) {
    throw new OAuthError(
      'invalid_request',
      'This redirect_uri is not permitted. If you trust the app, list it in GATEHOUSE_REDIRECT_URIS.',
    );
  }
  return { client, redirectUri, state: query.optional('state') };
}

export function checkRequest(
  query: Parameters,
  destination: Destination,
  oauth: Parts,
): AuthorizationRequest {
  if (query.required('response_type') !== 'code') {
    throw new OAuthError('unsupported_response_type', 'response_type must be code.');
  }
  const codeChallenge = query.required('code_challenge');
  if (query.optional('code_challenge_method') !== 'S256' || !/^[\w-]{43}$/.test(codeChallenge)) {
    throw new OAuthError('invalid_request', 'PKCE with code_challenge_method S256 is required.');
  }
  checkResource(query, oauth.settings);

  const asked = query.optional('scope')?.split(' ').filter(Boolean) ?? [];
  const meant = asked.filter((scope) => !HARMLESS_SCOPES.includes(scope));
  const scopes = oauth
    .offeredScopes()
    .filter(({ scope }) => meant.length === 0 || meant.includes(scope));
  if (scopes.length === 0) {
    throw new OAuthError('invalid_scope', 'None of these scopes exists. See scopes_supported.');
  }
  return { ...destination, codeChallenge, scopes, askedOffline: asked.includes('offline_access') };
}

/** The client's address with the answer added. `iss` lets it detect a mix-up (RFC 9207). */
export function answerUrl(
  destination: Destination,
  issuer: string,
  answer: Record<string, string>,
): string {
  const url = new URL(destination.redirectUri);
  for (const [name, value] of Object.entries(answer)) url.searchParams.set(name, value);
  if (destination.state !== undefined) url.searchParams.set('state', destination.state);
  url.searchParams.set('iss', issuer);
  return url.href;
}
