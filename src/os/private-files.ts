import { chmodSync, existsSync, mkdirSync, readFileSync, rmdirSync, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasPrivateAcl, setPrivateAcl } from './windows-acl.js';

const GROUP_AND_OTHERS = 0o077;

const privateRoots = new Set<string>();

/** Windows ignores modes. There this folder gets an ACL as it is created, and its contents inherit it. */
export function declarePrivateRoot(path: string): void {
  privateRoots.add(path);
}

export function createPrivateFolder(path: string): void {
  if (process.platform === 'win32') {
    const root = [...privateRoots].find((folder) => (path + sep).startsWith(folder + sep));
    if (root && !existsSync(root)) createWithAcl(root);
  }
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

function createWithAcl(folder: string): void {
  mkdirSync(folder, { recursive: true });
  try {
    setPrivateAcl(folder);
  } catch (error) {
    // Left in place, it would be taken for a private folder the next time.
    rmdirSync(folder);
    throw error;
  }
}

/** Whether it is closed to every other account, the system's administrators aside. */
export function isPrivate(path: string): boolean {
  if (process.platform === 'win32') return hasPrivateAcl(path);
  return (statSync(path).mode & GROUP_AND_OTHERS) === 0;
}

export function makePrivate(path: string): void {
  if (process.platform === 'win32') setPrivateAcl(path);
  else chmodSync(path, statSync(path).mode & 0o700);
}

export function writePrivateFile(path: string, content: string): void {
  createPrivateFolder(dirname(path));
  writeFileAtomic.sync(path, content, { mode: 0o600 });
}

export function readOrCreatePrivateFile(path: string, create: () => string): string {
  if (!existsSync(path)) writePrivateFile(path, create());
  return readFileSync(path, 'utf8');
}
