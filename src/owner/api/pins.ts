import type { OAuthParts } from '../../oauth/parts.js';
import { Failure } from '../../lib/failure.js';
import type { ApiRoutes } from '../listener.js';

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
