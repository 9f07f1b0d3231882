import type { Home } from '../config/home.js';
import { readOrCreatePrivateFile } from '../os/private-files.js';
import { newSecret } from '../lib/secrets.js';

/** The owner's credential for the admin API. Being able to read its file is what proves ownership. */
export function loadAdminKey(home: Home): string {
  return readOrCreatePrivateFile(home.adminKey, newSecret).trim();
}
