import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { devNull, homedir } from 'node:os';
import { join, relative } from 'node:path';
import { SECOND } from '../lib/durations.js';
import { enclosingRepository, gitFolderOf } from '../git/folders.js';
import { formatSetting, type Setting } from '../git/frozen-settings.js';
import { literal, SafeGit } from '../git/safe-git.js';
import { expandTilde } from '../os/user-paths.js';
import { isWithin } from './plan.js';

/** The owner's other settings may hold a token, or need a key that is out of reach. */
const CARRIED_SETTINGS = String.raw`^(user\.(name|email)|core\.(autocrlf|eol|excludesfile)|init\.defaultbranch|pull\.(rebase|ff)|safe\.directory|filter\.lfs\.[a-z]+)$`;
const MAX_COMPARED_BYTES = 1024 * 1024;
const GIT_TIME_MS = 10 * SECOND;

/**
 * Writes the global git configuration for a confined command: the owner's identity, and a list
 * of the hidden files, on which `git add --all` would otherwise fail. Gives the file's path.
 */
export async function writeGitConfig(
  folder: string,
  workdir: string,
  hidden: string[],
  repositories: string[],
): Promise<string> {
  const query = ['config', '--global', '--includes', '-z', '--get-regexp', CARRIED_SETTINGS];
  // The owner's identity may depend on the repository, through includeIf.
  const entries = await askGit(enclosingRepository(workdir) ?? workdir, query);
  const settings = entries.map((entry): Setting => {
    const [key = '', ...value] = entry.split('\n');
    return [key, value.join('\n')];
  });

  const ownExcludes = expandTilde(
    new Map(settings).get('core.excludesfile') ?? join(homedir(), '.config', 'git', 'ignore'),
  );
  const patterns = hidden.flatMap((path) => {
    const repository = repositoryOf(path, repositories) ?? workdir;
    return isWithin(repository, path) ? `/${relative(repository, path)}` : [];
  });
  const excludes = join(folder, 'gitignore');
  const lines = [
    existsSync(ownExcludes) ? readFileSync(ownExcludes, 'utf8') : '',
    ...patterns.map((pattern) => pattern.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')),
  ];
  writeFileSync(excludes, lines.join('\n'));
  settings.push(['core.excludesfile', excludes]);

  const file = join(folder, 'gitconfig');
  writeFileSync(file, settings.map(formatSetting).join(''));
  return file;
}

/**
 * The files whose exact content lies in a `.git` folder beside them. Hiding one would protect
 * nothing, and would break `git commit --all`.
 */
export async function committedFiles(
  paths: string[],
  repositories: string[],
): Promise<Set<string>> {
  const byRepository = new Map<string, string[]>();
  for (const path of paths) {
    const repository = repositoryOf(path, repositories);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!repository || !stats?.isFile() || stats.size > MAX_COMPARED_BYTES) continue;
    byRepository.set(repository, [...(byRepository.get(repository) ?? []), path]);
  }

  const committed = new Set<string>();
  for (const [repository, files] of byRepository) {
    // A linked worktree's objects may lie outside the sandbox, where the command cannot read them.
    if (!existsSync(join(repository, '.git', 'objects'))) continue;
    const names = files.map((path) => literal(relative(repository, path)));
    for (const entry of await askGit(repository, ['ls-files', '--stage', '-z', '--', ...names])) {
      const [, id, name = ''] = /^\d+ (\w+) 0\t(.*)$/s.exec(entry) ?? [];
      const path = join(repository, name);
      if (files.includes(path) && blobId(readFileSync(path)) === id) committed.add(path);
    }
  }
  return committed;
}

function repositoryOf(path: string, outermostFirst: string[]): string | undefined {
  return outermostFirst.findLast((repository) => isWithin(repository, path));
}

function blobId(content: Buffer): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** Nothing if git is missing or the repository is damaged, which a command may be about to mend. */
async function askGit(root: string, args: string[]): Promise<string[]> {
  try {
    const gitFolder = existsSync(join(root, '.git')) ? gitFolderOf(root) : devNull;
    const git = await SafeGit.open({ root, gitFolder }, AbortSignal.timeout(GIT_TIME_MS));
    return await git.list(args);
  } catch {
    return [];
  }
}
