import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A path and each folder above it, nearest first, up to `top` or else the root of the disk. */
export function upwardFrom(path: string, top = ''): string[] {
  const isLast = path.length <= top.length || dirname(path) === path;
  return isLast ? [path] : [path, ...upwardFrom(dirname(path), top)];
}

/** The nearest folder with a `.git`. Git's own search would also accept a planted bare repository. */
export function enclosingRepository(path: string, top?: string): string | undefined {
  return upwardFrom(path, top).find((folder) => existsSync(join(folder, '.git')));
}
