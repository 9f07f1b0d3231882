import { afterOptions, hasLetter } from './command.js';

const VALUED_OPTIONS = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];

/** Where `-f` means "force". Elsewhere it names a file, or as in `git add -f`, loses nothing. */
const FORCEABLE =
  /^(branch|checkout|clean|fetch|gc|mv|pull|rebase|rm|submodule|switch|tag|worktree)$/;

/** The subcommand and its arguments, without git's own options. */
export function gitSubcommand(args: string[]): string[] {
  return afterOptions(args, VALUED_OPTIONS);
}

export function gitRisk(gitArgs: string[]): string | undefined {
  const [subcommand = '', ...rest] = gitSubcommand(gitArgs);
  const args = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  const isDryRun =
    args.includes('--dry-run') || (/^(push|clean)$/.test(subcommand) && hasLetter(args, 'n'));
  if (isDryRun) return undefined;
  if (subcommand === 'push' || (subcommand === 'subtree' && args[0] === 'push')) {
    return 'It pushes to a remote repository.';
  }
  return isForced(subcommand, args) ? 'It forces a git operation, which can lose work.' : undefined;
}

function isForced(subcommand: string, args: string[]): boolean {
  if (subcommand === 'reset') return args.includes('--hard');
  if (subcommand === 'filter-branch' || subcommand === 'filter-repo') return true;
  if (subcommand === 'branch' && hasLetter(args, 'D')) return true;
  if (!FORCEABLE.test(subcommand) || args.includes('--cached')) return false;
  return hasLetter(args, 'f') || args.includes('--force') || args.includes('--discard-changes');
}
