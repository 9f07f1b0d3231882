import type { FastifyInstance } from 'fastify';
import { AUTH_METHODS, SIGNING_ALGORITHMS } from './clients/client.js';
import type { OAuthParts } from './parts.js';

/** The metadata documents. They are not rate-limited: clients read them again before a refresh. */
export function registerDiscovery(app: FastifyInstance, oauth: OAuthParts): void {
  const { issuer, resource } = oauth.settings;
  const scopes = (): string[] => oauth.offeredScopes().map(({ scope }) => scope);

  function protectedResource(): object {
    return {
      resource,
      resource_name: 'Gatehouse',
      authorization_servers: [issuer],
      scopes_supported: scopes(),
      bearer_methods_supported: ['header'],
    };
  }

  function authorizationServer(): object {
    oauth.events.recordAnonymous('discovered');
    return {
      issuer,
      authorization_endpoint: `${issuer}/oauth/authorize`,
      token_endpoint: `${issuer}/oauth/token`,
      registration_endpoint: `${issuer}/oauth/register`,
      revocation_endpoint: `${issuer}/oauth/revoke`,
      jwks_uri: `${issuer}/.well-known/jwks.json`,
      scopes_supported: [...scopes(), 'offline_access'],
      response_types_supported: ['code'],
      response_modes_supported: ['query'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: AUTH_METHODS,
      token_endpoint_auth_signing_alg_values_supported: SIGNING_ALGORITHMS,
      revocation_endpoint_auth_methods_supported: AUTH_METHODS,
      revocation_endpoint_auth_signing_alg_values_supported: SIGNING_ALGORITHMS,
      authorization_response_iss_parameter_supported: true,
      client_id_metadata_document_supported: true,
    };
  }

  // No ID token is ever issued, but parsers of this document insist on the two fields.
  function openIdConfiguration(): object {
    return {
      ...authorizationServer(),
      subject_types_supported: ['public'],
      id_token_signing_alg_values_supported: ['RS256'],
    };
  }

  for (const suffix of ['', '/mcp']) {
    app.get(`/.well-known/oauth-protected-resource${suffix}`, protectedResource);
    app.get(`/.well-known/oauth-authorization-server${suffix}`, authorizationServer);
    app.get(`/.well-known/openid-configuration${suffix}`, openIdConfiguration);
  }
  app.get('/.well-known/jwks.json', () => ({
    keys: [{ ...oauth.accessTokens.publicKey.export({ format: 'jwk' }), use: 'sig', alg: 'RS256' }],
  }));
}
