import { DAY, MINUTE } from '../lib/durations.js';
import { newSecret, sha256 } from '../lib/secrets.js';
import type { Database } from '../store/database.js';
import type { Home } from '../config/home.js';
import { readOrCreatePrivateFile } from '../os/private-files.js';

const LIFETIME = { link: 10 * MINUTE, session: 7 * DAY };

type Kind = keyof typeof LIFETIME;

/** The owner's credential for the admin API. Being able to read its file is what proves ownership. */
export function loadAdminKey(home: Home): string {
  return readOrCreatePrivateFile(home.adminKey, newSecret).trim();
}

/** The code in a one-time link, and the browser session that it is traded for. Stored as hashes. */
export class DashboardCredentials {
  constructor(private readonly database: Database) {}

  newLinkCode(): string {
    return this.issue('link');
  }

  /** Trades a link's code for a session token. Undefined if the code is unknown, used or expired. */
  openSession(code: string): string | undefined {
    const { changes } = this.database.run(
      "DELETE FROM dashboard_credentials WHERE hash = ? AND kind = 'link' AND expires_at > ?",
      sha256(code),
      Date.now(),
    );
    return changes === 1 ? this.issue('session') : undefined;
  }

  isSession(token: string): boolean {
    const sql =
      "SELECT 1 FROM dashboard_credentials WHERE hash = ? AND kind = 'session' AND expires_at > ?";
    return this.database.get(sql, sha256(token), Date.now()) !== undefined;
  }

  /** Ends every session, and voids every unused link. */
  signOutAll(): void {
    this.database.durably(() => this.database.run('DELETE FROM dashboard_credentials'));
  }

  private issue(kind: Kind): string {
    const secret = newSecret();
    this.database.run('DELETE FROM dashboard_credentials WHERE expires_at <= ?', Date.now());
    this.database.runUrgently(
      'INSERT INTO dashboard_credentials VALUES (?, ?, ?)',
      sha256(secret),
      kind,
      Date.now() + LIFETIME[kind],
    );
    return secret;
  }
}
