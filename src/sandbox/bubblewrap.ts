import { constants, lstatSync, mkdirSync, openSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../lib/failure.js';
import { type Access, isWithin, type Rules } from './plan.js';

const O_PATH = 0o10000000;
/** bubblewrap takes 9,000 arguments, and a mount needs three. */
const MAX_MOUNTS = 2500;
const ARGUMENTS_DESCRIPTOR = 3;
/** What the library mounts when it is told to leave the file system alone. */
const LIBRARY_MOUNTS = ' --bind / / --dev /dev ';

export interface Sandboxed {
  line: string;
  /** For the shell that runs the line, from descriptor 3 on. */
  descriptors: number[];
}

/**
 * Puts our own mounts in the library's command line. Its own would accept writes to a hidden
 * folder and lose them, and would skip any path with a bracket in its name.
 */
export function withMounts(line: string, rules: Rules, support: string): Sandboxed {
  if (!line.includes(LIBRARY_MOUNTS)) throw new Error('The sandbox library has changed.');
  const { mounts, sources } = planMounts(rules, support);
  if (mounts.length > MAX_MOUNTS) {
    throw new Failure(
      'too_many_secrets',
      `The workspace has over ${MAX_MOUNTS} paths to protect. The owner can deny their folder as a whole.`,
    );
  }
  const file = join(support, 'mounts');
  writeFileSync(file, `${mounts.flat().join('\0')}\0`);
  return {
    line: line.replace(LIBRARY_MOUNTS, ` --args ${ARGUMENTS_DESCRIPTOR} --dev /dev `),
    descriptors: [openSync(file, 'r'), ...sources],
  };
}

function planMounts(rules: Rules, support: string): { mounts: string[][]; sources: number[] } {
  const sealed = join(support, 'sealed');
  mkdirSync(sealed, { mode: 0 });
  const mounts = [['--ro-bind', '/', '/']];
  const closing: string[][] = [];
  const sources: number[] = [];
  function bind(access: Access, path: string): void {
    const descriptor = ARGUMENTS_DESCRIPTOR + sources.push(openExactly(path));
    mounts.push([access === 'write' ? '--bind-fd' : '--ro-bind-fd', String(descriptor), path]);
  }

  const paths = [...rules.keys()].sort((left, right) => left.length - right.length);
  const shown = paths.filter((path) => rules.get(path) !== 'hidden');
  for (const path of paths) {
    const access = rules.get(path) ?? 'hidden';
    if (access === (rules.get(enclosing(rules, path) ?? '') ?? 'read')) continue;
    if (access !== 'hidden') {
      const pinned = access === 'write' ? foldersToPin(rules, paths, path) : [];
      if (pinned.length > 0) for (const folder of [path, ...pinned]) bind('read', folder);
      bind(access, path);
    } else if (shown.some((inner) => isWithin(path, inner))) {
      mounts.push(['--tmpfs', path]);
      closing.push(['--remount-ro', path]);
    } else {
      mounts.push(['--ro-bind', lstatSync(path).isDirectory() ? sealed : '/dev/null', path]);
    }
  }
  return { mounts: [...mounts, ...closing], sources };
}

/**
 * The folders above each protected path. A mount point cannot be renamed, even one that a later
 * mount covers, so `.git` cannot be swapped for a copy with other hooks.
 */
function foldersToPin(rules: Rules, paths: string[], root: string): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    if (rules.get(path) === 'write' || !isWithin(root, path) || path === root) continue;
    for (let above = dirname(path); above !== root; above = dirname(above)) folders.add(above);
  }
  return [...folders].sort((left, right) => left.length - right.length);
}

function enclosing(rules: Rules, path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  return rules.has(parent) ? parent : enclosing(rules, parent);
}

/** A running command could swap a path for a link to a secret, so mounts go by descriptor. */
function openExactly(path: string): number {
  const descriptor = openSync(path, O_PATH | constants.O_RDONLY);
  if (readlinkSync(`/proc/self/fd/${descriptor}`) === path) return descriptor;
  throw new Failure('changed', `${path} changed while the sandbox was being set up. Try again.`);
}
