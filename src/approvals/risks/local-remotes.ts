import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { enclosingRepository, gitFolderOf } from '../../git/folders.js';
import { SafeGit } from '../../git/safe-git.js';
import { expandTilde } from '../../os/user-paths.js';
import type { Command } from '../../policy/commands/command.js';
import { gitSubcommand, isPush } from '../../policy/commands/git.js';
import { realPath } from '../../policy/real-path.js';
import { isInside } from '../../workspace/disk.js';

const NAMES_A_REMOTE = /^(remote\..*(url|pushdefault)|branch\..*remote)$/s;

/**
 * Whether a push may go to a repository in one of these folders. A push runs the hooks of a
 * repository on this computer, and a confined command could have made one there.
 */
export async function pushesInto(
  folders: string[],
  { program, args, folder }: Command,
  signal: AbortSignal,
): Promise<boolean> {
  if (program !== 'git' || !isPush(args) || folder === undefined) return false;
  const subcommand = gitSubcommand(args);
  const own = args.slice(0, args.length - subcommand.length);
  const start = resolve(folder, ...own.filter((_arg, index) => own[index - 1] === '-C'));
  const root = enclosingRepository(start);
  if (root === undefined) return false;

  const { config } = await SafeGit.open({ root, gitFolder: gitFolderOf(root) }, signal);
  const configured = [...config].flatMap(([key, value]) => (NAMES_A_REMOTE.test(key) ? value : []));
  return [...subcommand, ...configured]
    .map((word) =>
      word
        .replace(/^--repo=/, '')
        .replace(/^file:\/\/[^/]*(.*)/s, (_url, path: string) => unescape(path)),
    )
    .flatMap((word) => [word, `${word}.git`].map((name) => resolve(root, expandTilde(name))))
    .filter(
      (path) => path !== root && ['HEAD', '.git'].some((name) => existsSync(join(path, name))),
    )
    .some((path) =>
      folders.some((place) => isInside(place, path) || isInside(place, realPath(path))),
    );
}
