import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

export function createPrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

export function writePrivateFile(path: string, content: string): void {
  createPrivateFolder(dirname(path));
  writeFileAtomic.sync(path, content, { mode: 0o600 });
}

export function readOrCreatePrivateFile(path: string, create: () => string): string {
  if (!existsSync(path)) writePrivateFile(path, create());
  return readFileSync(path, 'utf8');
}
