import { type BigIntStats, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DAY, SECOND } from '../lib/durations.js';
import { sha256 } from '../lib/secrets.js';
import { recogniseCommands } from '../policy/commands/recognise.js';
import type { Database } from '../store/database.js';
import { entryAt, identityOf } from './entries.js';

/** A command that ends by itself within this time is taken to have made what appeared meanwhile. */
const BRIEF_MS = 5 * SECOND;
/** A file that changed later than this after its birth has been edited. */
const ONE_WRITE_MS = 100;
/** The kernel stamps files from a clock that runs up to a tick behind. */
const CLOCK_LAG_MS = 20;
const MAX_FOLDER_ENTRIES = 5000;
const KEPT_MS = 365 * DAY;
const COPIERS = new Set(['cp', 'mv', 'tee', 'touch', 'install', 'openssl', 'ssh-keygen']);
const UNPACKERS = new Set(['tar', 'bsdtar', 'gtar', 'unzip', '7z', 'cpio']);

/** What is known of a command that may have made a secret file. */
export interface Creator {
  grantId: string;
  startedAt: number;
  /** The secrets that were hidden from it, or from a later command while it ran. */
  hidden: string[];
  /** Hashes of the names of the files that its text writes. Other words may be secret. */
  writes: string[];
  unpacks: boolean;
}

export function filesNamedBy(command: string | string[]): Pick<Creator, 'writes' | 'unpacks'> {
  const programs = recogniseCommands(command, 'bash', undefined) ?? [];
  const paths = programs.flatMap(({ program, args, writes }) =>
    COPIERS.has(program) ? [...args, ...writes] : writes,
  );
  return {
    writes: [...new Set(paths.map((path) => sha256(basename(path))))],
    unpacks: programs.some(({ program }) => UNPACKERS.has(program)),
  };
}

/**
 * Remembers the secret files that a client's commands made. The system does not say who wrote a
 * file, so this goes by times and by the command's text. A file in doubt is the owner's.
 */
export class CreatedSecrets {
  constructor(private readonly database: Database) {}

  /** Whether the file is still as one of this client's commands left it. */
  isOwn(grantId: string, path: string): boolean {
    const stats = entryAt(path);
    const row = stats && this.find(grantId, stats);
    if (!row) return false;
    const isUnchanged = row.version === survey(path, stats)?.version;
    if (!isUnchanged || row.used_at > Date.now() - DAY) return isUnchanged;
    this.remember(grantId, stats, row.version);
    return true;
  }

  /** Notes which of these secrets the command made. `exitedAt` is set once it has ended by itself. */
  claim(creator: Creator, exitedAt: number | undefined, secrets: string[]): void {
    const hidden = new Set(creator.hidden);
    const from = creator.startedAt - CLOCK_LAG_MS;
    for (const path of secrets) {
      const stats = hidden.has(path) ? undefined : entryAt(path);
      if (!stats || (stats.isFile() && stats.nlink > 1)) continue;
      const isNew = stats.birthtimeMs >= from;
      const state = (isNew || this.find(creator.grantId, stats)) && survey(path, stats);
      if (!state || state.changedAt < from || state.changedAt > (exitedAt ?? Infinity)) continue;
      const isBrief = exitedAt !== undefined && exitedAt - creator.startedAt <= BRIEF_MS;
      if (isBrief || (isNew && isNamedByCommand(creator, exitedAt, path, stats, state.changedAt))) {
        this.remember(creator.grantId, stats, state.version);
      }
    }
  }

  /** Drops the claims on files that have been found changed, so that no later command revives one. */
  forget(grantId: string, paths: string[]): void {
    for (const stats of paths.flatMap((path) => entryAt(path) ?? [])) {
      if (!this.find(grantId, stats)) continue;
      const sql = 'DELETE FROM created_secrets WHERE grant_id = ? AND identity = ?';
      this.database.run(sql, grantId, identityOf(stats));
    }
  }

  prune(): void {
    this.database.run('DELETE FROM created_secrets WHERE used_at < ?', Date.now() - KEPT_MS);
  }

  private find(
    grantId: string,
    stats: BigIntStats,
  ): { version: string; used_at: number } | undefined {
    const sql = 'SELECT version, used_at FROM created_secrets WHERE grant_id = ? AND identity = ?';
    return this.database.get(sql, grantId, identityOf(stats));
  }

  private remember(grantId: string, stats: BigIntStats, version: string): void {
    const sql = 'INSERT OR REPLACE INTO created_secrets VALUES (?, ?, ?, ?)';
    this.database.run(sql, grantId, identityOf(stats), version, Date.now());
  }
}

/**
 * For a longer command, such as `cp .env.example .env && npm run dev`: its text must account for the
 * file, which must have been written once, as the command began or just before it exited.
 */
function isNamedByCommand(
  { startedAt, writes, unpacks }: Creator,
  exitedAt: number | undefined,
  path: string,
  stats: BigIntStats,
  changedAt: number,
): boolean {
  // An unpacked file keeps its time from the archive.
  const isNamed = writes.includes(sha256(basename(path))) || (unpacks && stats.mtimeMs < startedAt);
  const isOnTime = Math.min(changedAt - startedAt, (exitedAt ?? Infinity) - changedAt) <= BRIEF_MS;
  return isNamed && isOnTime && changedAt - Number(stats.birthtimeMs) <= ONE_WRITE_MS;
}

/** The state of a file, or of a folder with all that it holds. Undefined if that cannot be told. */
function survey(
  path: string,
  stats: BigIntStats,
): { version: string; changedAt: number } | undefined {
  const entries = [{ path, stats }];
  try {
    for (const entry of entries) {
      for (const name of entry.stats.isDirectory() ? readdirSync(entry.path) : []) {
        const inner = entryAt(join(entry.path, name));
        if (!inner || entries.length > MAX_FOLDER_ENTRIES) return undefined;
        entries.push({ path: join(entry.path, name), stats: inner });
      }
    }
  } catch {
    return undefined;
  }
  return {
    version: sha256(entries.map((one) => `${one.stats.size} ${one.stats.mtimeNs}`).join()),
    changedAt: Math.max(...entries.map((one) => Number(one.stats.ctimeMs))),
  };
}
