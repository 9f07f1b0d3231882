import { lstatSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../lib/failure.js';

/** Short, since sockets are made inside and their paths are limited. */
const PREFIX = '.gths-tmp-';
const ANY_NAME_WITH_PREFIX = /[\\/]\.gths-tmp-/i;

/**
 * Holds all of Gatehouse's temporary folders. The system's may lie inside a workspace, so the path
 * guard knows this one by its name, and the sandbox hides it with whatever is put there later.
 */
export function ownTemporaryRoot(): string {
  const uid = process.getuid?.();
  const root = join(tmpdir(), `${PREFIX}${uid ?? 'own'}`);
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const stats = lstatSync(root);
  if (!stats.isDirectory() || (uid !== undefined && stats.uid !== uid)) {
    throw new Failure(
      'temporary_folder',
      `${root} is a link or belongs to another user. Remove it, or set TMPDIR to another folder.`,
    );
  }
  return realpathSync.native(root);
}

export function createOwnTemporaryFolder(): string {
  return mkdtempSync(join(ownTemporaryRoot(), 't'));
}

export function isInOwnTemporaryFolder(path: string): boolean {
  return ANY_NAME_WITH_PREFIX.test(path);
}
