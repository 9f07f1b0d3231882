import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { formatSetting, type Setting } from '../git/frozen-settings.js';
import { asEnvironment, SafeGit } from '../git/safe-git.js';
import { SECOND } from '../lib/durations.js';
import { sha256 } from '../lib/secrets.js';
import { ownTemporaryRoot } from '../os/own-temporary.js';
import { expandTilde } from '../os/user-paths.js';
import { entryAt, realPaths, resolved } from './entries.js';
import { targetOf } from './git-controls.js';
import { ADDRESS_KEYS } from './git-settings.js';
import { isWithin, shellQuote } from './access.js';

const GIT_TIME_MS = 10 * SECOND;
/** Git's error shows this in place of the remote's address. */
const BLOCKED_REMOTE =
  '/dev/null/blocked, since a confined command could have prepared this remote';

/**
 * The environment for a command that leaves the sandbox. It keeps git from what confined commands
 * can write and no cleaning covers: hooks among the project's files, as husky keeps them, and
 * remotes in a folder that is not checked, such as `node_modules`.
 */
export async function outsideEnvironment(
  dotGits: string[],
  checked: Set<string>,
  writable: string[],
): Promise<Record<string, string>> {
  const isWritable = (path: string): boolean => writable.some((root) => isWithin(root, path));
  const settings: Setting[] = [];
  for (const dotGit of dotGits) {
    const [root, gitFolder] = [dirname(dotGit), targetOf(dotGit)];
    if (!gitFolder) continue;
    const signal = AbortSignal.timeout(GIT_TIME_MS);
    const git = await SafeGit.open({ root, gitFolder }, signal).catch(() => undefined);
    // The owner's git cannot use a repository whose settings it cannot read, either.
    signal.throwIfAborted();
    if (!git) continue;

    const usual = join(git.commonFolder, 'hooks');
    const hooks = resolve(root, expandTilde(git.config.get('core.hookspath') ?? usual));
    const isPlanted = (file: string): boolean =>
      [join(resolved(hooks) ?? hooks, basename(file)), ...realPaths([file])].some(
        (path) => isWritable(path) && dirname(path) !== usual,
      );
    const files = resolved(hooks) && entryAt(`${hooks}/.`) ? readdirSync(hooks) : [];
    const paths = files.map((name) => join(hooks, name));
    if (isPlanted(join(hooks, 'pre-push')) || paths.some(isPlanted)) {
      const pattern = gitFolder.replace(/[\\*?[]/g, '\\$&').replaceAll('\n', '?');
      settings.push([`includeIf.gitdir:${pattern}.path`, replaceHooks(paths, isPlanted)]);
    }

    for (const [key, address] of git.settings) {
      if (!ADDRESS_KEYS.test(key)) continue;
      const isUnchecked = (folder: string): boolean => isWritable(folder) && !checked.has(folder);
      if (repositoriesAt(root, address).some(isUnchecked)) {
        settings.push([`url.${BLOCKED_REMOTE}.insteadOf`, address]);
      }
    }
  }
  return settings.length > 0 ? asEnvironment(settings) : {};
}

/** Writes hooks that run the trusted ones and report the others. Gives a settings file that selects them. */
function replaceHooks(files: string[], isPlanted: (file: string) => boolean): string {
  const scripts = files.map((file) => {
    const notice = `gatehouse: skipped the hook ${basename(file)}, which confined commands can edit.`;
    const quoted = shellQuote([file]);
    const action = isPlanted(file) ? `echo ${shellQuote([notice])} >&2` : `exec ${quoted} "$@"`;
    return [basename(file), `#!/bin/sh\n[ -x ${quoted} ] || exit 0\n${action}\n`] as const;
  });
  const folder = join(ownTemporaryRoot(), `hooks-${sha256(scripts.join()).slice(0, 16)}`);
  mkdirSync(folder, { recursive: true });
  for (const [name, script] of scripts) {
    writeFileAtomic.sync(join(folder, name), script, { mode: 0o700, fsync: false });
  }
  writeFileSync(`${folder}.config`, formatSetting(['core.hookspath', folder]));
  return `${folder}.config`;
}

/** The git folders that git would try for a remote's address, if that is a path. */
function repositoriesAt(root: string, address: string): string[] {
  const decoded = address
    .replace(/^file:\/\/[^/]*/, '')
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return [address, decoded]
    .map((path) => expandTilde(path).replace(/\/+$/, ''))
    .map((path) => (isAbsolute(path) ? path : `${root}/${path}`))
    .flatMap((path) => ['/.git', '', '.git/.git', '.git'].map((ending) => path + ending))
    .flatMap((path) => targetOf(path) ?? [])
    .filter((folder) => entryAt(join(folder, 'HEAD')));
}
