import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { enclosingRepository, upwardFrom } from '../../git/folders.js';
import type { GuardedPath } from '../../policy/guard.js';

const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod', 'pom.xml'];

/** The nearest repository, else the outermost folder with a manifest, else the whole workspace. */
export function projectOf({ absolute, workspace: { root } }: GuardedPath): string {
  const hasManifest = (folder: string): boolean =>
    MANIFESTS.some((name) => existsSync(join(folder, name)));
  return (
    enclosingRepository(absolute, root) ?? upwardFrom(absolute, root).findLast(hasManifest) ?? root
  );
}
