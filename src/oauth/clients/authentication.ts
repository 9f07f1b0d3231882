import { unescape } from 'node:querystring';
import { decodeJwt } from 'jose/jwt/decode';
import { sameSecret, sha256 } from '../../lib/secrets.js';
import { OAuthError } from '../errors.js';
import type { Parameters } from '../parameters.js';
import type { Assertions } from './assertions.js';
import type { Client } from './client.js';
import type { ClientDirectory } from './directory.js';

const JWT_BEARER = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';

interface Credentials {
  id?: string;
  /** Clients disagree on whether a Basic secret is form-encoded, so both readings are tried. */
  secrets?: string[];
  assertion?: string;
}

/** Authenticates the client at the token and revocation endpoints. */
export class ClientAuthentication {
  constructor(
    private readonly directory: ClientDirectory,
    private readonly assertions: Assertions,
  ) {}

  async authenticate(authorization: string | undefined, form: Parameters): Promise<Client> {
    const credentials = readCredentials(authorization, form);
    const client = credentials.id && (await this.directory.findKnown(credentials.id));
    if (!client) throw new OAuthError('invalid_client', 'The client is unknown. Register again.');
    if (!(await this.accepts(client, credentials))) {
      const methods = client.authMethods.join(' or ');
      throw new OAuthError(
        'invalid_client',
        `Client authentication failed. This client uses ${methods}.`,
      );
    }
    return client;
  }

  private async accepts(client: Client, { secrets, assertion }: Credentials): Promise<boolean> {
    if (assertion) {
      return (
        client.authMethods.includes('private_key_jwt') && this.assertions.verify(client, assertion)
      );
    }
    if (secrets)
      return secrets.some((secret) => sameSecret(sha256(secret), client.secretHash ?? ''));
    return client.authMethods.includes('none');
  }
}

function readCredentials(authorization: string | undefined, form: Parameters): Credentials {
  const basic = readBasic(authorization);
  const id = form.optional('client_id');
  const secret = form.optional('client_secret');
  const assertion = form.optional('client_assertion');
  if ([basic?.secrets, secret, assertion].filter(Boolean).length > 1) {
    throw new OAuthError('invalid_request', 'Use one method of client authentication.');
  }
  if (basic && id && basic.id !== id) {
    throw new OAuthError('invalid_client', 'client_id differs from the one in the header.');
  }
  if (!assertion) return { id, secrets: secret ? [secret] : undefined, ...basic };
  if (form.optional('client_assertion_type') !== JWT_BEARER) {
    throw new OAuthError('invalid_client', `client_assertion_type must be ${JWT_BEARER}.`);
  }
  return { id: id ?? subjectOf(assertion), assertion };
}

function readBasic(authorization: string | undefined): Credentials | undefined {
  const encoded = /^Basic +(\S+)$/i.exec(authorization ?? '')?.[1];
  if (encoded === undefined) return undefined;
  const [id = '', ...rest] = Buffer.from(encoded, 'base64').toString().split(':');
  const secret = rest.join(':');
  const formDecode = (text: string): string => unescape(text.replaceAll('+', ' '));
  return { id: formDecode(id), ...(secret && { secrets: [secret, formDecode(secret)] }) };
}

function subjectOf(assertion: string): string | undefined {
  try {
    const { sub } = decodeJwt(assertion);
    return typeof sub === 'string' ? sub : undefined;
  } catch {
    return undefined;
  }
}
