import { lstatSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { realPath } from '../real-path.js';
import { type Command, hasLetter, isOption, isUnknown, SCRATCH } from './command.js';
import { gitSubcommand } from './git.js';
import { locate } from './recognise.js';

const DELETES = /^(rm|ri|remove-item|del|erase|rd|unlink|shred|rimraf(@.*)?)$/;
const EMPTIES = /^(truncate|tee|clear-content|set-content|out-file)$/;
const REPLACES = /^(mv|cp|move|copy|move-item|copy-item|mi|cpi)$/;
const GLOB = /[*?[]/;
const MAX_NAMED_WORDS = 200;

/** What a command would destroy, in its own words. */
export interface Destruction {
  /** Files and folders that are deleted or replaced. */
  targets: string[];
  /** Files that are emptied and written again. */
  overwritten: string[];
  /** Which files in the targets are affected, since git commands leave some alone. */
  reach: 'all' | 'tracked' | 'untracked' | 'untracked and ignored';
  /** True if only the running shell knows the targets, and the whole folder stands for them. */
  isGuess?: boolean;
}

export function destructionOf(command: Command): Destruction | undefined {
  const { program, args, writes, appends = [], folder } = command;
  if (args.some((arg) => /^(-whatif|--dry-run|--help)$/i.test(arg))) return undefined;
  const overwritten = writes.filter((target) => !appends.includes(target));
  const words = operands(args).filter((word) => !word.startsWith(SCRATCH));
  const found: Destruction = { targets: [], overwritten, reach: 'all' };
  if (program === 'git') Object.assign(found, destructionByGit(args));
  else if (DELETES.test(program)) {
    found.isGuess = words.some((word) => locate(word, folder) === undefined);
    found.targets = found.isGuess ? [...words, '.'] : words;
  } else if (EMPTIES.test(program)) {
    if (!hasLetter(args, 'a') && !args.some((arg) => /^--?append$/i.test(arg)))
      overwritten.push(...words);
  } else if (REPLACES.test(program) && !args.includes('-n')) found.targets = replaced(args, folder);
  else if (program === 'dd')
    overwritten.push(...args.flatMap((arg) => /^of=(.+)/.exec(arg)?.[1] ?? []));
  return found.targets.length + overwritten.length > 0 ? found : undefined;
}

/** The existing paths that a word names, with its wildcards filled in. */
export async function expandTarget(word: string, folder: string): Promise<string[]> {
  const path = locate(word, folder);
  if (path === undefined || /^[\\/]dev[\\/]/.test(path)) return [];
  return expand(path);
}

/** Tells whether any of the commands names a path, or a folder around it. */
export function matcherOf(commands: Command[]): (path: string) => boolean {
  const named = commands
    .flatMap(({ args, writes, folder, program }) =>
      [...(program === 'cd' ? [] : operands(args)), ...writes]
        .filter((word) => word !== '.' && word.length < 1000)
        .flatMap((word) => locate(word, folder) ?? []),
    )
    .slice(0, MAX_NAMED_WORDS);
  let matches: ((path: string) => boolean) | undefined;
  return (path) => {
    matches ??= picomatch(named.filter((one) => GLOB.test(one)).map(slashed));
    return named.some((one) => (path + sep).startsWith(one + sep)) || matches(slashed(path));
  };
}

async function expand(path: string): Promise<string[]> {
  if (dirname(path) === path) return [path];
  const name = basename(path);
  const found: string[][] = [];
  const parents = GLOB.test(dirname(path)) ? await expand(dirname(path)) : [dirname(path)];
  for (const parent of parents.filter(isFolder).map((one) => realPath(one))) {
    if (exists(join(parent, name))) found.push([join(parent, name)]);
    else if (GLOB.test(name)) {
      const matches = picomatch(name);
      const names = await readdir(parent).catch(() => []);
      found.push(names.filter((one) => matches(one)).map((one) => join(parent, one)));
    }
  }
  return found.flat();
}

function destructionByGit(gitArgs: string[]): Partial<Destruction> {
  const [subcommand = '', ...args] = gitSubcommand(gitArgs);
  const start = gitArgs[0] === '-C' ? (gitArgs[1] ?? '.') : '.';
  const words = operands(args).map((word) =>
    isUnknown(word) || word.startsWith(':') ? '.' : word,
  );
  const targets = words.map((word) => join(start, word));
  if (subcommand === 'clean' && !hasLetter(args, 'n')) {
    const takesIgnored = hasLetter(args, 'x') || hasLetter(args, 'X');
    const reach = takesIgnored ? 'untracked and ignored' : 'untracked';
    return { targets: targets.length > 0 ? targets : [start], reach };
  }
  if (subcommand === 'reset' && args.includes('--hard'))
    return { targets: [start], reach: 'tracked' };
  const onlyUnstages = args.includes('--staged') && !args.includes('--worktree');
  return /^(restore|checkout)$/.test(subcommand) && !onlyUnstages
    ? { targets, reach: 'tracked' }
    : {};
}

/** The paths that a move or a copy would overwrite. */
function replaced(args: string[], folder: string | undefined): string[] {
  const words = operands(args);
  const named = args.includes('-t') ? args[args.indexOf('-t') + 1] : words.at(-1);
  const destination = named === undefined ? undefined : locate(named, folder);
  if (destination === undefined || words.length < 2) return [];
  if (!isFolder(destination)) return [destination];
  // A folder is merged or refused, never replaced, and a wildcard names other files in another folder.
  return words
    .filter((word) => word !== named && !GLOB.test(word))
    .map((word) => join(destination, basename(word)))
    .filter((path) => !isFolder(path));
}

function operands(args: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...args.slice(0, end).filter((arg) => !isOption(arg)), ...args.slice(end + 1)].filter(
    Boolean,
  );
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}

function exists(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
