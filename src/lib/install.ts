import { readFileSync } from 'node:fs';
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
