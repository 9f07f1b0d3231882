import { z } from 'zod';
import type { PublicNetwork } from '../../lib/public-network.js';
import {
  type AuthMethod,
  cleanName,
  type Client,
  describeProblem,
  metadataSchema,
} from './client.js';
import { fetchJson } from './fetch-json.js';

const MAX_ADDRESS_LENGTH = 500;

const documentSchema = metadataSchema.extend({
  client_id: z.string(),
  client_name: z.string(),
  token_endpoint_auth_methods_supported: z.array(z.string()).nullish(),
});

/** A document URL is HTTPS, has a path and is normalised: no dot segment, fragment or password. */
export function isDocumentUrl(clientId: string): boolean {
  const url = URL.parse(clientId);
  if (url?.protocol !== 'https:' || url.pathname === '/') return false;
  return clientId === url.origin + url.pathname + url.search;
}

/** Reads a Client ID Metadata Document. Throws with a reason that completes a sentence. */
export async function fetchClientDocument(
  network: PublicNetwork,
  url: string,
  timeoutMs: number,
): Promise<Client> {
  if (url.length > MAX_ADDRESS_LENGTH) {
    throw new Error(`its address is over ${MAX_ADDRESS_LENGTH} characters`);
  }
  const { value, freshForMs } = await fetchJson(network, url, timeoutMs);
  const parsed = documentSchema.safeParse(value);
  if (!parsed.success) throw new Error(describeProblem(parsed.error));
  const document = parsed.data;
  if (document.client_id !== url) throw new Error('its client_id differs from its address');

  // ChatGPT lists several methods and picks one. A public document can hold no shared secret.
  const offered = document.token_endpoint_auth_methods_supported ?? [
    document.token_endpoint_auth_method ?? 'none',
  ];
  const authMethods = offered.filter(
    (method): method is AuthMethod => method === 'none' || method === 'private_key_jwt',
  );
  if (authMethods.length === 0) throw new Error('it offers neither none nor private_key_jwt');
  return {
    id: url,
    source: 'document',
    name: cleanName(document.client_name),
    redirectUris: document.redirect_uris,
    authMethods,
    jwksUri: document.jwks_uri ?? undefined,
    jwks: document.jwks ?? undefined,
    staleAt: Date.now() + freshForMs,
  };
}
