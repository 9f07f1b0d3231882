import type { FastifyInstance } from 'fastify';
import { newId, newSecret, sha256 } from '../lib/secrets.js';
import {
  AUTH_METHODS,
  cleanName,
  type Client,
  describeProblem,
  metadataSchema,
} from './clients/client.js';
import { OAuthError } from './errors.js';
import { perMinute } from './limits.js';
import type { OAuthParts } from './parts.js';
import { isPermittedRedirect } from './redirects.js';

/** Dynamic client registration (RFC 7591). A registered client has an id, but no access yet. */
export function registerRegistration(app: FastifyInstance, oauth: OAuthParts): void {
  app.post('/oauth/register', perMinute(60), (request, reply) => {
    const client = describeClient(request.body, oauth.settings.REDIRECT_URIS);
    const [method] = client.authMethods;
    const secret = method?.startsWith('client_secret') ? newSecret() : undefined;
    oauth.clients.save({ ...client, secretHash: secret && sha256(secret) });
    oauth.events.recordAnonymous('client_registered', { client: client.name, detail: client.id });
    return reply.code(201).send({
      client_id: client.id,
      client_id_issued_at: Math.floor(Date.now() / 1000),
      ...(secret && { client_secret: secret, client_secret_expires_at: 0 }),
      client_name: client.name,
      redirect_uris: client.redirectUris,
      token_endpoint_auth_method: method,
      jwks_uri: client.jwksUri,
      jwks: client.jwks,
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
    });
  });
}

function describeClient(body: unknown, permitted: string[] | undefined): Client {
  const parsed = metadataSchema.safeParse(body);
  if (!parsed.success) {
    const problem = describeProblem(parsed.error);
    const code = problem.startsWith('redirect_uris')
      ? 'invalid_redirect_uri'
      : 'invalid_client_metadata';
    throw new OAuthError(code, problem);
  }
  const metadata = parsed.data;
  const redirectUris = metadata.redirect_uris.filter((uri) => isPermittedRedirect(permitted, uri));
  if (redirectUris.length === 0) {
    throw new OAuthError(
      'invalid_redirect_uri',
      'No redirect URI is permitted here. The owner can list it in GATEHOUSE_REDIRECT_URIS.',
    );
  }
  const requested = metadata.token_endpoint_auth_method ?? 'client_secret_basic';
  const method = AUTH_METHODS.find((known) => known === requested);
  if (!method) {
    throw new OAuthError(
      'invalid_client_metadata',
      `token_endpoint_auth_method must be one of ${AUTH_METHODS.join(', ')}.`,
    );
  }
  if (method === 'private_key_jwt' && !metadata.jwks && !metadata.jwks_uri) {
    throw new OAuthError('invalid_client_metadata', 'private_key_jwt needs jwks or jwks_uri.');
  }
  return {
    id: newId('client'),
    source: 'registered',
    name: cleanName(metadata.client_name),
    redirectUris,
    authMethods: [method],
    jwksUri: metadata.jwks_uri ?? undefined,
    jwks: metadata.jwks ?? undefined,
  };
}
