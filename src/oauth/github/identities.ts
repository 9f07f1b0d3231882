import type { Settings } from '../../config/settings.js';
import type { Database } from '../../store/database.js';

export interface GitHubUser {
  id: number;
  login: string;
}

/** A login can be given up and claimed by someone else, so each is pinned to its numeric id. */
export function isAllowedUser(database: Database, settings: Settings, user: GitHubUser): boolean {
  const site = settings.GITHUB_URL;
  const login = user.login.toLowerCase();
  if (settings.GITHUB_LOGINS.includes(login)) {
    database.durably(() =>
      database.run(
        'INSERT OR IGNORE INTO github_identities VALUES (?, ?, ?)',
        site,
        login,
        user.id,
      ),
    );
  }
  return database
    .all<{ login: string }>(
      'SELECT login FROM github_identities WHERE site = ? AND user_id = ?',
      site,
      user.id,
    )
    .some((pinned) => settings.GITHUB_LOGINS.includes(pinned.login));
}
