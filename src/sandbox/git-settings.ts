import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { Setting } from '../git/frozen-settings.js';
import { locateGit, parseSetting } from '../git/safe-git.js';
import { SECOND } from '../lib/durations.js';
import { Failure } from '../lib/failure.js';
import { sha256 } from '../lib/secrets.js';
import { run, type RunResult } from '../os/run.js';

const GIT_TIME_MS = 10 * SECOND;
const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** Keys whose value, whatever it is, starts no program, opens no file and forces no push. */
const PLAIN_KEYS = anyOf(String.raw`
  (user|author|committer)\.(name|email) user\.useconfigonly init\.defaultbranch
  core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)
  core\.(autocrlf|eol|safecrlf|whitespace|quotepath|abbrev|longpaths|compression|commentchar)
  core\.(sparsecheckout|sparsecheckoutcone|untrackedcache|preloadindex|sharedrepository)
  extensions\.(objectformat|worktreeconfig|relativeworktrees) index\.(sparse|version)
  remote\..+\.(fetch|tagopt|prune|prunetags|promisor|partialclonefilter|gh-resolved)
  branch\..+\.(merge|rebase|description|vscode-merge-base|gh-merge-base)
  branch\.(autosetupmerge|autosetuprebase|sort) checkout\.(defaultremote|guess)
  submodule\..+\.(active|branch|ignore|shallow) submodule\.active
  pull\.(rebase|ff) push\.(default|autosetupremote|followtags) fetch\.(prune|prunetags)
  merge\.(ff|conflictstyle|log|renames) rebase\.(autostash|autosquash|updaterefs)
  rerere\.(enabled|autoupdate) diff\.(algorithm|renames|colormoved|context|mnemonicprefix|noprefix)
  status\.(short|branch|showuntrackedfiles) log\.(date|decorate|follow|abbrevcommit) tag\.sort
  commit\.(verbose|cleanup) gc\.auto maintenance\.auto receive\.deny(nonfastforwards|deletes)
  (color|advice|column|i18n)\..+ lfs\.repositoryformatversion lfs\..+\.(access|locksverify)
`);

/** Keys that hold the address of a repository, or the name of a remote in its place. */
export const ADDRESS_KEYS: RegExp = anyOf(String.raw`
  remote\..+\.(url|pushurl) submodule\..+\.url branch\..+\.(remote|pushremote) remote\.pushdefault
`);

/** Git hands `name::address`, and an address with an unknown scheme, to a helper program. */
const ADDRESS = /^(?!-|[^/]*::)((https?|ssh|git|file):\/\/(?!-)|(?!.*:\/\/))[^\p{Cc}]+$/u;

/** Keys that are harmless with certain values. An alias could hide `rebase --exec` or `log --output`. */
const VALUE_RULES: [key: RegExp, value: RegExp][] = [
  [ADDRESS_KEYS, ADDRESS],
  [/^(commit|tag)\.gpgsign$|^core\.fsmonitor$/, /^(false|no|off|0)$/i],
  [/^submodule\..+\.update$/, /^(checkout|rebase|merge|none)$/],
  [/^extensions\.refstorage$/, /^(files|reftable)$/],
  [/^extensions\.partialclone$/, /^[\w-]+$/],
  [
    /^alias\.[\w-]+$/,
    /^(?!.*--ou)(status|log|diff|show|branch|checkout|switch|commit|add)( [\w =%:.,-]*)?$/,
  ],
];

/** Whether a confined command may put this in a repository's settings. */
export function isHarmless([key, value]: Setting): boolean {
  return (
    PLAIN_KEYS.test(key) ||
    VALUE_RULES.some(([keys, values]) => keys.test(key) && values.test(value))
  );
}

const parsed = new LRUCache<string, Setting[]>({ max: 500 });

/** The settings in a file's content, with no includes followed. Undefined if git is missing or rejects it. */
export async function parseSettings(content: Buffer): Promise<Setting[] | undefined> {
  const hash = sha256(content);
  if (!parsed.has(hash)) {
    if (!(await locateGit().catch(() => undefined))) return undefined;
    const { status, stdout } = await gitConfig('-', ['--no-includes', '--list', '-z'], content);
    if (status !== 'ok') return undefined;
    parsed.set(hash, splitSettings(stdout));
  }
  return parsed.get(hash);
}

function splitSettings(listing: string): Setting[] {
  return listing.split('\0').filter(Boolean).map(parseSetting);
}

/** Runs `git config` on one file, away from every repository. */
export async function gitConfig(file: string, args: string[], input?: Buffer): Promise<RunResult> {
  const result = await run(await locateGit(), ['config', '--file', file, ...args], {
    cwd: '/',
    env: { GIT_DIR: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' },
    input,
    timeoutMs: GIT_TIME_MS,
  });
  if (result.exitCode !== null) return result;
  throw new Failure('git_failed', `git ${result.ending} while reading a repository's settings.`);
}

/** Undefined for anything but a small plain file: a command may have left a link or a pipe there. */
export function readPlainFile(path: string): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(descriptor) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function anyOf(patterns: string): RegExp {
  return new RegExp(`^(${patterns.trim().split(/\s+/).join('|')})$`);
}
