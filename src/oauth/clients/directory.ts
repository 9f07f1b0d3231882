import type { Settings } from '../../config/settings.js';
import { MINUTE } from '../../lib/durations.js';
import { messageOf } from '../../lib/failure.js';
import type { PublicNetwork } from '../../lib/public-network.js';
import { sha256 } from '../../lib/secrets.js';
import { OAuthError } from '../errors.js';
import type { Client } from './client.js';
import type { ClientStore } from './client-store.js';
import { fetchClientDocument, isDocumentUrl } from './metadata-document.js';

const MAX_FETCHES = 8;

/** Finds a client: the pre-registered one, a registered one, or one that a document describes. */
export class ClientDirectory {
  private readonly fetching = new Map<string, Promise<Client>>();

  constructor(
    private readonly settings: Settings,
    private readonly store: ClientStore,
    private readonly network: PublicNetwork,
  ) {}

  /** Finds a client that is already configured or stored. */
  async findKnown(id: string): Promise<Client | undefined> {
    if (id === this.settings.CLIENT_ID) return this.configured(id);
    const stored = this.store.find(id);
    if (stored?.staleAt === undefined || stored.staleAt > Date.now()) return stored;
    return this.fetch(id, stored).catch(() => {
      // The last good copy is used while the document is unavailable.
      this.store.save({ ...stored, staleAt: Date.now() + MINUTE });
      return stored;
    });
  }

  /** Like `findKnown`, but also fetches the metadata document of a new client. */
  async find(id: string): Promise<Client | undefined> {
    const known = await this.findKnown(id);
    if (known || !isDocumentUrl(id)) return known;
    if (this.fetching.size >= MAX_FETCHES) {
      throw new OAuthError(
        'temporarily_unavailable',
        'Too many clients are connecting. Try again.',
      );
    }
    return this.fetch(id).catch((error: unknown) => {
      const reason = messageOf(error).replace(/\.$/, '');
      throw new OAuthError(
        'invalid_client',
        `The client's metadata document could not be used: ${reason}.`,
      );
    });
  }

  private fetch(id: string, stored?: Client): Promise<Client> {
    let fetching = this.fetching.get(id);
    if (!fetching) {
      fetching = fetchClientDocument(this.network, id, this.settings.limits.clientDocumentMs)
        .then((client) => {
          if (client.jwksUri && client.jwksUri === stored?.jwksUri) client.jwks ??= stored.jwks;
          this.store.save(client);
          return client;
        })
        .finally(() => this.fetching.delete(id));
      this.fetching.set(id, fetching);
    }
    return fetching;
  }

  private configured(id: string): Client {
    const secret = this.settings.CLIENT_SECRET;
    return {
      id,
      source: 'configured',
      name: id,
      authMethods: secret ? ['client_secret_post', 'client_secret_basic'] : ['none'],
      secretHash: secret && sha256(secret),
    };
  }
}
