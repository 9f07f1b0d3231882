import { type Dirent, existsSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { errorCode, Failure } from '../lib/failure.js';
import type { PathGuard } from '../policy/guard.js';
import { isAutostartFile } from '../policy/autostart-files.js';

const MAX_ENTRIES = 500_000;
/** Installed packages hold files that look like secrets, such as certificate bundles. */
const PACKAGE_FOLDERS = new Set(['node_modules', 'site-packages']);
/** What tells git which programs to run, when the owner next uses it outside the sandbox. */
const GIT_CONTROLS = ['config', 'config.worktree', 'commondir', 'hooks'];

export interface Findings {
  hidden: string[];
  readOnly: string[];
  /** The working folders of git repositories. */
  repositories: string[];
}

/** Finds what a command must not read or change below a folder. It follows no link. */
export function scanWorkspace(root: string, guard: PathGuard): Findings {
  const found: Findings = { hidden: [], readOnly: [], repositories: [] };
  const home = homedir();
  const folders = [root];
  let seen = 0;
  for (const folder of folders) {
    const entries = listFolder(folder);
    if (!entries) found.hidden.push(folder);
    seen += entries?.length ?? 0;
    if (seen > MAX_ENTRIES) {
      throw new Failure(
        'too_many_files',
        `${root} holds over ${MAX_ENTRIES} files to check for secrets. The owner can confine a smaller folder.`,
      );
    }
    for (const entry of entries ?? []) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) continue;
      if (entry.name === '.git') {
        found.repositories.push(folder);
        found.readOnly.push(...(entry.isDirectory() ? gitControls(path) : [path]));
      } else if (!guard.permits(path, 'read')) found.hidden.push(path);
      else if (entry.isDirectory() && !PACKAGE_FOLDERS.has(entry.name)) folders.push(path);
      if (path.startsWith(`${home}/.`) && isAutostartFile(path)) found.readOnly.push(path);
    }
  }
  return found;
}

/** Also those of the repository's submodules and linked worktrees. */
function gitControls(gitFolder: string): string[] {
  const controls = GIT_CONTROLS.map((name) => join(gitFolder, name));
  // Only what exists can be made read-only.
  if (existsSync(join(gitFolder, 'objects')) && !isPresent(join(gitFolder, 'hooks'))) {
    mkdirSync(join(gitFolder, 'hooks'), { recursive: true });
  }
  const nested = ['modules', 'worktrees'].flatMap((name) => gitFoldersIn(join(gitFolder, name)));
  return [...controls.filter(isPlain), ...nested.flatMap(gitControls)];
}

function gitFoldersIn(folder: string): string[] {
  if (!isPlain(folder)) return [];
  return (listFolder(folder) ?? [])
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name))
    .flatMap((path) => (existsSync(join(path, 'HEAD')) ? [path] : gitFoldersIn(path)));
}

function isPresent(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function isPlain(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === false;
}

/** Undefined for a folder that cannot be listed, and so cannot be shown to hold no secret. */
function listFolder(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? [] : undefined;
  }
}
