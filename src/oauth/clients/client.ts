import type { JSONWebKeySet } from 'jose';
import { z } from 'zod';
import { shorten } from '../../lib/text.js';

export const AUTH_METHODS = [
  'none',
  'client_secret_post',
  'client_secret_basic',
  'private_key_jwt',
] as const;
export type AuthMethod = (typeof AUTH_METHODS)[number];

export const SIGNING_ALGORITHMS = ['RS256', 'PS256', 'ES256'];

export interface Client {
  id: string;
  source: 'registered' | 'document' | 'configured';
  /** The client chooses its own name, so the name proves nothing. */
  name: string;
  /** Absent for the pre-registered client, which may use any permitted address. */
  redirectUris?: string[];
  authMethods: AuthMethod[];
  secretHash?: string;
  jwksUri?: string;
  jwks?: JSONWebKeySet;
  /** When a metadata document should be fetched again. */
  staleAt?: number;
}

export const keySetSchema = z.object({ keys: z.array(z.looseObject({ kty: z.string() })).max(20) });

/** The fields of RFC 7591 that matter here. Others, and unknown grant types, are ignored. */
export const metadataSchema = z.object({
  client_name: z.string().nullish(),
  redirect_uris: z.array(z.string().max(1000)).min(1).max(20),
  token_endpoint_auth_method: z.string().nullish(),
  jwks_uri: z
    .url({ protocol: /^https$/ })
    .max(1000)
    .nullish(),
  jwks: keySetSchema.nullish(),
});

/** Removes invisible characters, which could make one name look like another. */
export function cleanName(name: string | null | undefined): string {
  return shorten(name?.replace(/[\p{C}\s]+/gu, ' ').trim() || 'Unnamed client', 80);
}

export function describeProblem(error: z.ZodError): string {
  const [issue] = error.issues;
  return `${issue?.path.join('.') || 'body'}: ${issue?.message}`;
}
