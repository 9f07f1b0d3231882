import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { LRUCache } from 'lru-cache';
import { DEFAULT_LIMITS } from '../config/limits.js';
import { gitFolderOf, upwardFrom } from '../git/folders.js';
import { formatSetting, type Setting } from '../git/frozen-settings.js';
import { literal, SafeGit } from '../git/safe-git.js';
import { installRoot } from '../lib/install.js';
import { expandTilde } from '../os/user-paths.js';
import { entryAt, resolved, stampAt } from './entries.js';
import { includedFile, settingsIn } from './git-controls.js';
import { isHarmless, readPlainFile } from './git-settings.js';
import { isWithin } from './access.js';

/** Beside the harmless ones. The rest may hold a token, or need a key that is out of reach. */
const CARRIED_KEYS = /^(safe\.directory|filter\.lfs\.[a-z]+)$/;
/** An address may hold a token too. */
const NOT_CARRIED_KEYS = /^(remote|submodule|branch|lfs)\..+\./;
const MAX_INCLUDE_DEPTH = 10;
const MAX_COMPARED_BYTES = 1024 * 1024;

const WRAPPER = join(installRoot, 'assets', 'sandbox', 'git');

/** Puts the `git` wrapper in a command's support folder. Gives the folder for the PATH. */
export function installWrapper(support: string, realGit: string): string {
  for (const name of ['bin', 'real', 'requests', 'answers']) mkdirSync(join(support, name));
  symlinkSync(realGit, join(support, 'real', 'git'));
  writeFileSync(join(support, 'bin', 'git'), readFileSync(WRAPPER), { mode: 0o755 });
  return join(support, 'bin');
}

/**
 * Writes the global git settings of a confined command: the owner's harmless ones, and a list of the
 * hidden files, on which `git add --all` would otherwise fail. Gives the file's path.
 */
export async function writeGitConfig(
  support: string,
  root: string,
  hidden: string[],
  repositories: string[],
): Promise<string> {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  let ownExcludes = join(folder, 'ignore');
  let copies = 0;

  /** A conditional include stays one, so that git picks the identity for each repository. */
  async function carry(file: string, depth: number, isConditional: boolean): Promise<Setting[]> {
    const carried: Setting[] = [];
    for (const setting of (depth < MAX_INCLUDE_DEPTH && (await settingsIn(file))) || []) {
      const [key, value] = setting;
      const included = includedFile(file, setting);
      if (included && key === 'include.path') {
        carried.push(...(await carry(included, depth + 1, isConditional)));
      } else if (included) {
        const copy = join(support, `gitconfig-${++copies}`);
        writeFileSync(copy, (await carry(included, depth + 1, true)).map(formatSetting).join(''));
        carried.push([withFullPath(key, file), copy]);
      } else if (key === 'core.excludesfile' && !isConditional) ownExcludes = expandTilde(value);
      else if (CARRIED_KEYS.test(key) || (isHarmless(setting) && !NOT_CARRIED_KEYS.test(key))) {
        carried.push(setting);
      }
    }
    return carried;
  }

  const settings = [
    ...(await carry(join(folder, 'config'), 0, false)),
    ...(await carry(join(homedir(), '.gitconfig'), 0, false)),
  ];
  const excludes = join(support, 'gitignore');
  const own = readPlainFile(resolved(ownExcludes) ?? ownExcludes) ?? '';
  const patterns = hidden.flatMap((path) => ignorePatterns(path, root, repositories));
  writeFileSync(excludes, [own, ...new Set(patterns)].join('\n'));
  settings.push(['core.excludesfile', excludes]);

  const file = join(support, 'gitconfig');
  writeFileSync(file, settings.map(formatSetting).join(''));
  return file;
}

/** A condition such as `gitdir:./work/` starts from the folder of the file that it stands in. */
function withFullPath(key: string, file: string): string {
  const folder = dirname(resolved(file) ?? file);
  return key.replace(/^(includeif\.gitdir(?:\/i)?:)\.\//, (_, start) => `${start}${folder}/`);
}

/** Where there is no repository yet, the command may make one in any folder above the file. */
function ignorePatterns(path: string, root: string, repositories: string[]): string[] {
  const repository = repositoryOf(path, repositories);
  const inRoot = isWithin(root, path) ? upwardFrom(dirname(path), root) : [];
  return (repository ? [repository] : inRoot).map((top) =>
    `/${relative(top, path)}`.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?'),
  );
}

/** A file that git was once seen to hold stays so. Any other is asked about when the index changes. */
const answers = new LRUCache<string, true | string>({ max: 10_000 });

/**
 * The files whose exact content lies in a `.git` folder beside them. Hiding one would protect
 * nothing, and would break `git commit --all`.
 */
export async function committedFiles(
  paths: string[],
  repositories: string[],
  gitMs: number = DEFAULT_LIMITS.gitQuestionMs,
): Promise<Set<string>> {
  const byRepository = new Map<string, string[]>();
  for (const path of paths) {
    const repository = repositoryOf(path, repositories);
    if (!repository) continue;
    if (!byRepository.get(repository)?.push(path)) byRepository.set(repository, [path]);
  }

  const committed = new Set<string>();
  for (const [repository, files] of byRepository) {
    // A linked worktree's objects may lie outside the sandbox, where the command cannot read them.
    if (!entryAt(join(repository, '.git', 'objects'))) continue;
    const index = stampAt(join(repository, '.git', 'index'));
    const keys = new Map(files.map((path) => [path, `${path} ${stampAt(path)}`]));
    const unknown = [...keys].filter(([, key]) => ![true, index].includes(answers.get(key) ?? ''));
    const ids = await stagedIds(
      repository,
      unknown.map(([path]) => path),
      gitMs,
    );
    for (const [path, key] of unknown) {
      answers.set(key, (ids.has(path) && ids.get(path) === blobId(path)) || index);
    }
    for (const [path, key] of keys) if (answers.get(key) === true) committed.add(path);
  }
  return committed;
}

function repositoryOf(path: string, outermostFirst: string[]): string | undefined {
  return outermostFirst.findLast((repository) => isWithin(repository, path));
}

function blobId(path: string): string | undefined {
  const content = readPlainFile(path);
  if (!content || content.length > MAX_COMPARED_BYTES) return undefined;
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');
}

/** None if git is missing or the repository is damaged, which a command may be about to mend. */
async function stagedIds(
  root: string,
  files: string[],
  gitMs: number,
): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  if (files.length === 0) return ids;
  try {
    const place = { root, gitFolder: gitFolderOf(root) };
    const git = await SafeGit.open(place, AbortSignal.timeout(gitMs));
    const names = files.map((path) => literal(relative(root, path)));
    for (const entry of await git.list(['ls-files', '--stage', '-z', '--', ...names])) {
      const [, id, name] = /^\d+ (\w+) 0\t(.*)$/s.exec(entry) ?? [];
      if (id && name) ids.set(join(root, name), id);
    }
  } catch {
    ids.clear();
  }
  return ids;
}
