import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Grant } from '../grants/grants.js';
import { perMinuteByConnection } from './limits.js';
import { Parameters } from './parameters.js';
import type { OAuthParts } from './parts.js';

/** RFC 7009. Either kind of token ends its whole grant. */
export function registerRevocationEndpoint(app: FastifyInstance, oauth: OAuthParts): void {
  async function grantOf(token: string): Promise<Grant | undefined> {
    return (
      oauth.refreshTokens.grantOf(token) ?? (await oauth.accessTokens.authenticate(token))?.grant
    );
  }

  async function connectionOf(request: FastifyRequest): Promise<string | undefined> {
    const [token = ''] = new Parameters(request.body).all('token');
    return (await grantOf(token))?.id;
  }

  app.post('/oauth/revoke', perMinuteByConnection(connectionOf), async (request) => {
    const form = new Parameters(request.body);
    const client = await oauth.authentication.authenticate(request.headers.authorization, form);
    const grant = await grantOf(form.required('token'));
    // Another client's token gets the same answer as an unknown one, so nothing is learnt.
    if (grant?.clientId === client.id) oauth.grants.revoke([grant.id], 'client');
    return {};
  });
}
