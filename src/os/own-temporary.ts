import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Short, since sockets are made inside and their paths are limited. */
const PREFIX = '.gths-tmp-';
const ANY_NAME_WITH_PREFIX = /[\\/]\.gths-tmp-/i;

/**
 * A private folder among the system's temporary ones. Those may lie inside a workspace, as they do
 * in a Windows home folder, so the path guard knows it by its name.
 */
export function createOwnTemporaryFolder(): string {
  return realpathSync.native(mkdtempSync(join(tmpdir(), PREFIX)));
}

export function isInOwnTemporaryFolder(path: string): boolean {
  return ANY_NAME_WITH_PREFIX.test(path);
}
