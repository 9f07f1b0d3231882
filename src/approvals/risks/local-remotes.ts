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

interface Push {
  /** Each is a name and its address, without credentials. */
  remotes: string[];
  /** It may go to a repository in one of the given folders, and so run hooks planted there. */
  isLocal: boolean;
}

/** Where the command may push to. Undefined if it is no push, or its repository is unknown. */
export async function readPush(
  folders: string[],
  { program, args, folder }: Command,
  signal: AbortSignal,
): Promise<Push | undefined> {
  if (program !== 'git' || !isPush(args) || folder === undefined) return undefined;
  const subcommand = gitSubcommand(args);
  const own = args.slice(0, args.length - subcommand.length);
  const start = resolve(folder, ...own.filter((_arg, index) => own[index - 1] === '-C'));
  const root = enclosingRepository(start);
  if (root === undefined) return undefined;

  const { settings } = await SafeGit.open({ root, gitFolder: gitFolderOf(root) }, signal);
  const configured = settings.flatMap(([key, value]) => (NAMES_A_REMOTE.test(key) ? value : []));
  const isLocal = [...subcommand, ...configured]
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
  const remotes = settings.flatMap(([key, address]) => {
    const name = /^remote\.(.+)\.(push)?url$/s.exec(key)?.[1];
    return name ? `${name} (${address.replace(/^(https?:\/\/)[^/?#\\]*@/, '$1')})` : [];
  });
  return { remotes, isLocal };
}
