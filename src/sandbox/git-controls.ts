import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { formatSetting, type Setting } from '../git/frozen-settings.js';
import { Failure } from '../lib/failure.js';
import { sha256 } from '../lib/secrets.js';
import { expandTilde } from '../os/user-paths.js';
import { entryAt, identityOf, realPaths, resolved, setAside } from './entries.js';
import { isHarmless, parseSettings, readPlainFile } from './git-settings.js';
import { isWithin } from './access.js';
import type { Findings } from './workspace-index.js';

const SETTINGS_FILES = ['config', 'config.worktree'];
/** Git still reads remotes from files in the last two, with addresses and forced refspecs. */
const CONTROL_FOLDERS = ['hooks', 'remotes', 'branches'];
const NESTS = ['modules', 'worktrees'];

/**
 * What was in each control when a command began, by path: an entry's identity, where a pointer led,
 * and hashes of the settings that are not harmless. Whatever else turns up may be the command's.
 */
export type Trust = Record<string, string[]>;

/**
 * A control is whatever tells git which programs to run: settings, hooks, and pointers to them.
 * The owner's git acts on these outside the sandbox.
 */
export class GitControls {
  /** With those of bare repositories, submodules and linked worktrees. */
  readonly gitFolders = new Set<string>();
  /** `.git` files and links, `commondir` files, and links in place of a git folder's own folders. */
  private readonly pointers = new Set<string>();

  /** `roots` are the folders that the command can write. Nothing elsewhere is touched. */
  constructor(
    { git, head }: Pick<Findings, 'git' | 'head'>,
    private readonly roots: string[],
  ) {
    for (const path of git) {
      if (entryAt(path)?.isDirectory()) this.add(path);
      else if (this.isWritable(path)) this.pointers.add(path);
    }
    for (const folder of head.map(dirname)) {
      const has = (name: string): boolean => entryAt(join(folder, name)) !== undefined;
      if (has('commondir') || (has('objects') && has('refs'))) this.add(folder);
    }
    for (const pointer of this.pointers) {
      const target = targetOf(pointer);
      if (target && entryAt(join(target, 'HEAD'))) this.add(target);
    }
  }

  /** The paths to make read-only, and the state that they are in. */
  async protect(): Promise<{ readOnly: string[]; trust: Trust }> {
    const trust: Trust = {};
    const linked: string[] = [];
    for (const pointer of this.pointers) trust[pointer] = [`to ${targetOf(pointer)}`];
    for (const folder of this.gitFolders) {
      for (const name of CONTROL_FOLDERS) ensureFolder(folder, name);
      for (const path of [...SETTINGS_FILES, ...CONTROL_FOLDERS].map((name) =>
        join(folder, name),
      )) {
        const stats = entryAt(path);
        if (stats) trust[path] = [identityOf(stats)];
      }
      for (const file of SETTINGS_FILES.map((name) => join(folder, name))) {
        const settings = (await settingsIn(file)) ?? [];
        trust[file]?.push(...settings.filter((one) => !isHarmless(one)).map(hashOf));
        if (entryAt(file)?.isSymbolicLink()) linked.push(file);
        linked.push(...settings.flatMap((one) => includedFile(file, one) ?? []));
      }
    }
    const plain = Object.keys(trust).filter((path) => entryAt(path)?.isSymbolicLink() === false);
    const targets = realPaths(linked).filter((path) => this.isWritable(path));
    return { readOnly: [...plain, ...targets], trust };
  }

  /** Sets aside every control that `trust` does not account for. Gives the new paths. */
  async clean(trust: Trust): Promise<string[]> {
    // An identity counts at any path, since the owner may have renamed the repository.
    const known = new Set(Object.values(trust).flat());
    const aside: string[] = [];
    for (const pointer of this.pointers) {
      const target = targetOf(pointer);
      if (trust[pointer]?.includes(`to ${target}`) || this.isUsualTarget(pointer, target)) continue;
      if (entryAt(pointer)) aside.push(setAside(unlocked(pointer)));
    }
    for (const folder of this.gitFolders) {
      aside.push(...CONTROL_FOLDERS.flatMap((name) => cleanFolder(join(folder, name), known)));
      for (const file of SETTINGS_FILES.map((name) => join(folder, name))) {
        aside.push(...(await this.cleanSettings(file, known, trust[file] ?? [])));
      }
    }
    return aside;
  }

  private async cleanSettings(file: string, known: Set<string>, kept: string[]): Promise<string[]> {
    const stats = entryAt(file);
    if (!stats) return [];
    const isKnown = known.has(identityOf(stats));
    // Through a second name, a command could write to the file however it is mounted.
    const isPlain = stats.isFile() && stats.nlink === 1n;
    if (isKnown && isPlain) return [];
    const settings = await settingsIn(file);
    const allowed = (settings ?? []).filter(
      (one) => isHarmless(one) || kept.includes(hashOf(one)) || this.isOwnWorkTree(file, one),
    );
    if ((isPlain || isKnown) && allowed.length === settings?.length) return [];
    const aside = setAside(unlocked(file));
    const note = `# Gatehouse left out settings that a confined command may have made. See ${basename(aside)}.\n`;
    writeFileSync(file, note + allowed.map(formatSetting).join(''), { flag: 'wx' });
    return [aside];
  }

  /** A submodule's settings name its working tree, which points back. */
  private isOwnWorkTree(file: string, [key, value]: Setting): boolean {
    const dotGit = key === 'core.worktree' && resolved(`${fromFile(file, value)}/.git`);
    return Boolean(dotGit && this.pointers.has(dotGit) && targetOf(dotGit) === dirname(file));
  }

  /** Whether a new pointer is one that `git worktree add` or `git submodule` would make. */
  private isUsualTarget(pointer: string, target: string | undefined): boolean {
    if (!target || !entryAt(pointer)?.isFile()) return false;
    if (basename(pointer) === 'commondir') {
      return this.gitFolders.has(target) && dirname(dirname(pointer)) === join(target, 'worktrees');
    }
    if (this.gitFolders.has(target)) return /\/(modules|worktrees)\//.test(target);
    return (
      /\/\.git\/worktrees\/[^/]+$/.test(target) && targetOf(join(target, 'gitdir')) === pointer
    );
  }

  private add(folder: string): void {
    if (this.gitFolders.has(folder) || !this.isWritable(folder)) return;
    this.gitFolders.add(folder);
    if (entryAt(join(folder, 'commondir'))) this.pointers.add(join(folder, 'commondir'));
    for (const name of NESTS) this.addNested(join(folder, name));
  }

  /** A submodule's name may hold slashes, so its git folder may lie deeper. */
  private addNested(path: string): void {
    const stats = entryAt(path);
    if (stats?.isSymbolicLink()) this.pointers.add(path);
    if (!stats?.isDirectory()) return;
    const isGitFolder = entryAt(join(path, 'HEAD'))?.isDirectory() === false;
    if (isGitFolder) this.add(path);
    if (isGitFolder && !NESTS.includes(basename(path))) return;
    for (const name of namesIn(path) ?? []) this.addNested(join(path, name));
  }

  private isWritable(path: string): boolean {
    return this.roots.some((root) => isWithin(root, path));
  }
}

/** Follows a link to the file, as git does. Undefined if there are no settings that git would read. */
export async function settingsIn(file: string): Promise<Setting[] | undefined> {
  const content = readPlainFile(resolved(file) ?? file);
  return content && parseSettings(content);
}

/** The file that an `include` or `includeIf` setting names. */
export function includedFile(file: string, [key, value]: Setting): string | undefined {
  if (!/^include(if\..*)?\.path$/s.test(key)) return undefined;
  return resolve(dirname(file), expandTilde(value));
}

/** The real path that a link or one of git's pointer files leads to. */
export function targetOf(pointer: string): string | undefined {
  const real = resolved(pointer);
  const text = real && readPlainFile(real)?.toString();
  if (text === undefined) return real;
  return resolved(fromFile(pointer, text.replace(/^gitdir: /, '').replace(/[\r\n]+$/, '')));
}

/** Not normalised: git lets the system follow a link before it applies `..`. */
function fromFile(file: string, path: string): string {
  return isAbsolute(path) ? path : `${dirname(file)}/${path}`;
}

function cleanFolder(path: string, known: Set<string>): string[] {
  const stats = entryAt(path);
  if (!stats || known.has(identityOf(stats))) return [];
  const isSample = (name: string): boolean =>
    basename(path) === 'hooks' && name.endsWith('.sample');
  return stats.isDirectory() && namesIn(path)?.every(isSample) ? [] : [setAside(unlocked(path))];
}

/** Only what exists can be made read-only. */
function ensureFolder(gitFolder: string, name: string): void {
  const path = join(gitFolder, name);
  if (entryAt(path) || !entryAt(join(gitFolder, 'objects'))) return;
  try {
    mkdirSync(path);
  } catch {
    // A folder that turns up later is set aside.
  }
}

/** Readies a path for renaming. A command may have closed its folder, or swapped it for a link. */
function unlocked(path: string): string {
  const folder = dirname(path);
  const stats = resolved(folder) === folder ? entryAt(folder) : undefined;
  if (!stats) throw new Failure('changed', `${folder} changed while it was checked. Try again.`);
  if ((stats.mode & 0o700n) !== 0o700n) chmodSync(folder, Number(stats.mode) | 0o700);
  return path;
}

function namesIn(folder: string): string[] | undefined {
  try {
    return readdirSync(folder);
  } catch {
    return undefined;
  }
}

function hashOf(setting: Setting): string {
  return sha256(setting.join('\n'));
}
