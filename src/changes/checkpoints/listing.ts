import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../lib/failure.js';
import { gitFolderOf } from '../../git/folders.js';
import { type GitPlace, SafeGit } from '../../git/safe-git.js';
import { createPrivateFolder, writePrivateFile } from '../../os/private-files.js';
import { MAX_PROJECT_FILES, projectTooLarge, tooManyIgnored } from './limits.js';
import { withFolders } from './state.js';

/** Ignored in a folder that has no repository to say so. */
const USUALLY_IGNORED = ['node_modules/', '.venv/', '__pycache__/'];

export interface Listing {
  /** Tracked and untracked. A repository inside this one is a single name. */
  names: string[];
  /** A wholly ignored folder is a single name. */
  ignored: string[];
}

/** Asks git which files a folder holds, whether or not it is a repository. It writes nothing there. */
export class Lister {
  /** An empty repository of our own, through which git can look at any folder. */
  constructor(private readonly emptyGitFolder: string) {}

  async list(root: string, signal: AbortSignal): Promise<Listing> {
    if (!existsSync(root)) return { names: [], ignored: [] };
    if (existsSync(join(root, '.git'))) {
      try {
        return await listWith({ root, gitFolder: gitFolderOf(root) }, signal);
      } catch (error) {
        // The files of a damaged repository are all the more worth saving.
        if (error instanceof Failure && error.code !== 'git_failed') throw error;
        signal.throwIfAborted();
      }
    }
    this.createEmptyRepository();
    return listWith({ root, gitFolder: this.emptyGitFolder }, signal);
  }

  private createEmptyRepository(): void {
    const at = (name: string): string => join(this.emptyGitFolder, name);
    if (existsSync(at('HEAD'))) return;
    for (const name of ['objects', 'refs']) createPrivateFolder(at(name));
    writePrivateFile(at('info/exclude'), USUALLY_IGNORED.join('\n'));
    writePrivateFile(at('HEAD'), 'ref: refs/heads/main\n');
  }
}

async function listWith(place: GitPlace, signal: AbortSignal): Promise<Listing> {
  const git = await SafeGit.open(place, signal);
  const [names, ignored] = await Promise.all([
    listFiles(git, ['--cached'], projectTooLarge),
    listFiles(git, ['--ignored', '--directory'], tooManyIgnored),
  ]);
  // Git also names a folder that merely happens to hold only ignored files, along with those files.
  const opened = new Set(ignored.flatMap((name) => withFolders(name).slice(1)));
  return { names, ignored: ignored.filter((name) => !opened.has(name)) };
}

async function listFiles(
  git: SafeGit,
  options: string[],
  tooMany: () => Failure,
): Promise<string[]> {
  const names: string[] = [];
  await git.read(['ls-files', '-z', '--others', '--exclude-standard', ...options], '\0', (name) => {
    if (names.push(name.replace(/\/$/, '')) > MAX_PROJECT_FILES) throw tooMany();
    return undefined;
  });
  return names;
}
