import { lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Every path below a folder with its mode and content, for telling whether anything changed. */
export function fingerprintTree(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const own = `${path} ${stats.mode} ${stats.isFile() ? readFileSync(path, 'base64') : ''}`;
    return stats.isDirectory() ? [own, ...fingerprintTree(path)] : own;
  });
}
