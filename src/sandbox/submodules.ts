import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { SafeGit } from '../git/safe-git.js';
import { SECOND } from '../lib/durations.js';
import { isWithin } from './access.js';
import { entryAt, resolved, stampAt } from './entries.js';
import { targetOf } from './git-controls.js';

const GIT_TIME_MS = 10 * SECOND;
const SUBMODULE_MODE = '160000 ';

const known = new LRUCache<string, { stamp: string; folders: string[] }>({ max: 1000 });

/**
 * Adds the `.git` of each submodule to these. The owner's `git status` enters a submodule and acts
 * on its settings, even in a folder that no scan enters, such as `node_modules`.
 */
export async function withSubmodules(dotGits: string[]): Promise<string[]> {
  const all = new Set(dotGits);
  for (const dotGit of all) {
    for (const folder of await submoduleFolders(dotGit)) {
      const inner = join(folder, '.git');
      if (entryAt(inner) && resolved(folder) === folder) all.add(inner);
    }
  }
  return [...all];
}

async function submoduleFolders(dotGit: string): Promise<string[]> {
  const [root, gitFolder] = [dirname(dotGit), targetOf(dotGit)];
  if (!gitFolder || !entryAt(join(gitFolder, 'index'))) return [];
  const stamp = ['index', 'config'].map((name) => stampAt(join(gitFolder, name))).join();
  const last = known.get(dotGit);
  if (last?.stamp === stamp) return last.folders;

  const signal = AbortSignal.timeout(GIT_TIME_MS);
  // The owner's git cannot enter the submodules of a damaged repository either.
  const entries = await SafeGit.open({ root, gitFolder }, signal)
    .then((git) => git.list(['ls-files', '--stage', '-z']))
    .catch(() => []);
  const folders = entries
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => join(root, entry.slice(entry.indexOf('\t') + 1)))
    .filter((folder) => isWithin(root, folder));
  if (!signal.aborted) known.set(dotGit, { stamp, folders });
  return folders;
}
