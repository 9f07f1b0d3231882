import type { BigIntStats } from 'node:fs';
import { DAY } from '../lib/durations.js';
import { stampOf } from '../lib/file-stamp.js';
import { sha256 } from '../lib/secrets.js';
import type { Database } from '../store/database.js';
import { isOutOfSpace } from '../store/spare-space.js';

const REMEMBERED_MS = 90 * DAY;

/** A file's stamp, in the short form that clients are given. */
export function versionOf(stats: BigIntStats): string {
  const digest = Buffer.from(sha256(stampOf(stats)), 'base64url');
  return digest.toString('hex', 0, 6);
}

/** The version of each file that each grant last read or wrote. */
export class SeenVersions {
  constructor(private readonly database: Database) {}

  /** Reading an unchanged file again writes nothing, and no note waits for the disk. */
  note(grantId: string, absolute: string, version: string): void {
    if (this.lastSeen(grantId, absolute) === version) return;
    try {
      const sql = 'INSERT OR REPLACE INTO seen_versions VALUES (?, ?, ?, ?)';
      this.database.run(sql, grantId, absolute, version, Date.now());
    } catch (error) {
      // A read must work on a full disk. Without the note, an overwrite asks for another read.
      if (!isOutOfSpace(error)) throw error;
    }
  }

  lastSeen(grantId: string, absolute: string): string | undefined {
    return this.database.get<{ version: string }>(
      'SELECT version FROM seen_versions WHERE grant_id = ? AND path = ?',
      grantId,
      absolute,
    )?.version;
  }

  prune(): void {
    this.database.run('DELETE FROM seen_versions WHERE at < ?', Date.now() - REMEMBERED_MS);
  }
}
