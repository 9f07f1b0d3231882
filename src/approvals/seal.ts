import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Home } from '../config/home.js';
import { readOrCreatePrivateFile } from '../os/private-files.js';
import { newSecret } from '../lib/secrets.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/**
 * A call that asks may hold a password, which the owner must see and the database must not give
 * away, even from a freed page or a backup. So the key is kept outside it.
 */
export class Seal {
  constructor(private readonly home: Home) {}

  encrypt(text: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key('encryption'), nonce);
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
  }

  /** Undefined if the key has been replaced since. */
  decrypt(sealed: Buffer): string | undefined {
    const nonce = sealed.subarray(0, NONCE_BYTES);
    const decipher = createDecipheriv(CIPHER, this.key('encryption'), nonce);
    decipher.setAuthTag(sealed.subarray(-TAG_BYTES));
    const text = decipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
    try {
      return Buffer.concat([text, decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  /** Keyed, since a plain hash would confirm a guess at a password. */
  digest(text: string): string {
    return createHmac('sha256', this.key('digest')).update(text).digest('base64url');
  }

  private key(purpose: string): Buffer {
    const path = join(this.home.root, 'keys', 'approvals.key');
    return Buffer.from(
      hkdfSync('sha256', readOrCreatePrivateFile(path, newSecret), '', purpose, 32),
    );
  }
}
