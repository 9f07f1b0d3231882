import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode, Refusal } from '../lib/failure.js';

const MAX_LINKS = 40;

/** Where an absolute path really leads, even if its end, or a link's target, does not exist yet. */
export function realPath(path: string, linksFollowed = 0): string {
  try {
    // The native form also resolves Windows short names, mapped drives and letter case.
    return realpathSync.native(path);
  } catch (error) {
    const code = errorCode(error);
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
    if (dirname(path) === path) return path;
    const folder = realPath(dirname(path), linksFollowed);
    const candidate = join(folder, basename(path));
    const isLink =
      code === 'ENOENT' && lstatSync(candidate, { throwIfNoEntry: false })?.isSymbolicLink();
    if (!isLink) return candidate;
    if (linksFollowed >= MAX_LINKS)
      throw new Refusal('invalid_path', 'The path holds a loop of links.');
    return realPath(resolve(folder, readlinkSync(candidate)), linksFollowed + 1);
  }
}
