import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const MAX_POINTER_BYTES = 8192;

/** A path and each folder above it, nearest first, up to `top` or else the root of the disk. */
export function upwardFrom(path: string, top = ''): string[] {
  const isLast = path.length <= top.length || dirname(path) === path;
  return isLast ? [path] : [path, ...upwardFrom(dirname(path), top)];
}

/** The nearest folder with a `.git`. Git's own search would accept a planted bare repository. */
export function enclosingRepository(path: string, top?: string): string | undefined {
  return upwardFrom(path, top).find((folder) => existsSync(join(folder, '.git')));
}

/** Where a working tree keeps its state: `.git` itself, or the folder that a `.git` file names. */
export function gitFolderOf(root: string): string {
  const dotGit = join(root, '.git');
  return realpathSync.native(statSync(dotGit).isFile() ? (pointedAt(dotGit) ?? dotGit) : dotGit);
}

/** The path in one of git's pointer files, which link a worktree and its repository. */
export function pointedAt(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_POINTER_BYTES) return undefined;
  const target = readFileSync(file, 'utf8').replace(/^gitdir: /, '');
  return resolve(dirname(file), target.trim());
}
