import type { AccessTokens } from '../../grants/access-tokens.js';
import type { Grants } from '../../grants/grants.js';
import { findTunnelGrant } from '../../grants/tunnel-grant.js';
import { DAY, SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import type { ApiRoutes } from '../listener.js';

const LIFETIME_MS = 7 * DAY;

export interface TunnelCredential {
  grantId: string;
  token: string;
  renewAt: number;
}

/** Routes for the supervisor, whose older code may be unable to read an updated database. */
export function tunnelRoutes(grants: Grants, accessTokens: AccessTokens): ApiRoutes {
  return (api) => {
    api.get('/tunnel/grant', () => ({ grantId: findTunnelGrant(grants)?.id }));
    api.post('/tunnel/credential', async (): Promise<TunnelCredential> => {
      const grant = findTunnelGrant(grants);
      if (!grant) {
        throw new Failure(
          'no_tunnel_grant',
          'The OpenAI tunnel has no grant, or it was revoked. Make one with "gatehouse setup".',
        );
      }
      const token = await accessTokens.issue(grant, { seconds: LIFETIME_MS / SECOND });
      return { grantId: grant.id, token, renewAt: Date.now() + LIFETIME_MS - DAY };
    });
  };
}
