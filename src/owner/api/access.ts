import { z } from 'zod';
import type { Grant } from '../../grants/grants.js';
import type { OAuthParts } from '../../oauth/parts.js';
import { type Selection, shutOut } from '../../oauth/shut-out.js';
import { Failure } from '../../lib/failure.js';
import { shorten } from '../../lib/text.js';
import type { ApiRoutes } from '../listener.js';

const idSchema = z.object({ id: z.string() });
const narrowing = z.strictObject({
  scopes: z.array(z.string()).min(1, 'Keep at least one scope, or revoke the grant.'),
});

export function accessRoutes(oauth: OAuthParts): ApiRoutes {
  const { grants } = oauth;

  function liveGrant(parameters: unknown): Grant {
    const { id } = idSchema.parse(parameters);
    const grant = grants.findLive(id);
    if (grant) return grant;
    throw new Failure('not_found', `There is no live grant ${shorten(id, 60)}.`);
  }

  function revoke(selection: Selection): object {
    if (!selection.clientId) oauth.pending.closeAll();
    return { revoked: shutOut(oauth, selection).map(({ id }) => id) };
  }

  return (api) => {
    api.get('/grants', () => grants.listLive());
    api.patch('/grants/:id', (request) => {
      const grant = liveGrant(request.params);
      const { scopes } = narrowing.parse(request.body);
      const added = scopes.find((scope) => !grant.scopes.some((held) => held === scope));
      if (added === undefined) return grants.narrow(grant, scopes);
      throw new Failure(
        'invalid_request',
        `The grant does not hold ${shorten(added, 60)}. To add a scope, connect the client again.`,
      );
    });
    api.delete('/grants/:id', (request) => {
      const { id } = liveGrant(request.params);
      grants.revoke([id], 'owner');
      return { revoked: [id] };
    });
    api.post('/grants/revoke-all', () => revoke({}));

    api.get('/clients', () => oauth.clients.list());
    api.delete('/clients', (request) => {
      const { id } = z.object({ id: z.string().min(1) }).parse(request.query);
      if (oauth.clients.find(id)) return revoke({ clientId: id, removeClients: true });
      throw new Failure('not_found', `There is no client ${shorten(id, 100)}.`);
    });
  };
}

export function pinRoutes({ pending }: OAuthParts): ApiRoutes {
  return (api) => {
    api.get('/pins', () => pending.waitingPins());
    api.post<{ Params: { id: string } }>('/consents/:id/pin', (request) => {
      const waiting = pending.vouchFor(request.params.id);
      if (!waiting) throw new Failure('not_found', 'No such request is waiting. Connect again.');
      return waiting;
    });
  };
}
