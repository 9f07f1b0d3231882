import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '..', '..');
export const compiler = join(root, 'node_modules', 'typescript', 'bin', 'tsc');

/** The service, and each `web` folder: browser code with a tsconfig.json of its own. */
export const projects = [
  root,
  ...readdirSync(join(root, 'src'), { recursive: true })
    .filter((path) => path.endsWith('tsconfig.json'))
    .map((path) => join(root, 'src', path)),
];
