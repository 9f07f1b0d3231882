import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Redactor } from '../journal/redactor.js';
import { DAY } from '../lib/durations.js';
import { readTextFile } from '../lib/text.js';
import type { Database } from '../store/database.js';

/** Longer than a job's output is kept. */
const KEPT_MS = 14 * DAY;
const MAX_FILES = 200;
const MAX_FILE_BYTES = 256 * 1024;

const NAMED_VALUE = /^(?:export\s+)?["']?[\w./:@-]+?["']?\s*(?:=|:\s|(?<=["']):)\s*(.+?),?$/;
/** A value inside a line: a quoted text, the password of an address, or one in a .netrc. */
const INNER_VALUES = [
  /"([^"]+)"(?!\s*:)|'([^']+)'/g,
  /:\/\/[^:/@\s]*:([^@\s]+)@|\bpassword\s+(\S+)/g,
];
/** Masking these would garble ordinary code and output. */
const COMMONPLACE =
  /^(development|production|postgres(ql)?|(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?\/?)$/i;

/** Masks, in every reply, the values of the secret files that a command was allowed to read. */
export class SecretMasks {
  constructor(
    private readonly database: Database,
    private readonly redactor: Redactor,
  ) {}

  /** Each path is a secret file or folder. */
  add(paths: string[]): void {
    for (const path of paths) {
      this.database.run('REPLACE INTO masked_files VALUES (?, ?)', path, Date.now());
      this.mask(path);
    }
  }

  /** At start-up, since a job's stored output outlives the gateway. */
  restore(): void {
    const sql = 'SELECT path FROM masked_files WHERE at > ?';
    for (const { path } of this.database.all<{ path: string }>(sql, Date.now() - KEPT_MS))
      this.mask(path);
  }

  private mask(path: string): void {
    const values = textsAt(path).flatMap((text) => text.split(/[\r\n]+/).flatMap(valuesIn));
    this.redactor.protectFileValues(values);
  }
}

function textsAt(path: string): string[] {
  try {
    const files = statSync(path).isDirectory()
      ? readdirSync(path, { recursive: true, encoding: 'utf8' }).map((name) => join(path, name))
      : [path];
    return files.slice(0, MAX_FILES).flatMap((file) => {
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readTextFile(file) : [];
    });
  } catch {
    // What Gatehouse cannot read, a command with the same rights cannot print.
    return [];
  }
}

/** The redactor ignores short values, so a line with a short password is masked whole. */
function valuesIn(rawLine: string): string[] {
  const line = rawLine.trim();
  if (/^(#|-----|\[.*\]$)/.test(line)) return [];
  const value = NAMED_VALUE.exec(line)?.[1]
    ?.replace(/\s+#.*/, '')
    .replace(/^(["'])(.*)\1$/, '$2');
  const inner = INNER_VALUES.flatMap((pattern) => [...line.matchAll(pattern)]).flatMap((match) =>
    match.slice(1).filter(Boolean),
  );
  const isShortSecret =
    value !== undefined && value.length < 8 && /=$|pass|pin|key|secret|token|pwd/i.test(line);
  return [value === undefined || isShortSecret ? line : value, ...inner].filter(
    (one) => !COMMONPLACE.test(one),
  );
}
