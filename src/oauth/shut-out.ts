import type { Grant, Grants } from '../grants/grants.js';
import type { Database } from '../store/database.js';
import { ClientStore } from './clients/client-store.js';
import { AuthorizationCodes } from './codes.js';

export interface Selection {
  /** The client to revoke. Without it, every client is revoked. */
  clientId?: string;
  removeClients?: boolean;
}

/** Revokes a client's grants, and the codes that it could still turn into new ones. */
export function shutOut(
  records: { database: Database; grants: Grants },
  { clientId, removeClients }: Selection,
): Grant[] {
  const { database, grants } = records;
  return database.durably(() => {
    const revoked = grants
      .listLive()
      .filter((grant) => clientId === undefined || grant.clientId === clientId);
    grants.revoke(
      revoked.map(({ id }) => id),
      'owner',
    );
    new AuthorizationCodes(database, grants).withdraw(clientId);
    if (removeClients) new ClientStore(database).remove(clientId);
    return revoked;
  });
}
