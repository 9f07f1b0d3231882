import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The checkout or installed package that this code runs from. */
export const installRoot: string = resolve(import.meta.dirname, '..', '..');

export const version: string = (
  JSON.parse(readFileSync(join(installRoot, 'package.json'), 'utf8')) as { version: string }
).version;

/** A compiled file, for starting one of Gatehouse's own processes. */
export function builtFile(relativePath: string): string {
  return join(installRoot, 'dist', relativePath);
}

/** Tells one build from another, which the version does not: most commits leave it as it is. */
export function buildId(): string {
  const hash = createHash('sha256').update(`${installRoot} ${version} ${process.version}`);
  const names = readdirSync(builtFile('.'), { recursive: true, encoding: 'utf8' });
  for (const name of names.filter((path) => path.endsWith('.js')).sort()) {
    hash.update(name).update(readFileSync(builtFile(name)));
  }
  return hash.digest('base64url');
}
