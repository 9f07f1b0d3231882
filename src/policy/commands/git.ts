import { afterOptions, hasLetter } from './command.js';

const VALUED_OPTIONS = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];

/** Subcommands in which `-f` can lose work. In others it names a file, or is harmless. */
const FORCEABLE =
  /^(branch|checkout|clean|fetch|gc|mv|pull|rebase|rm|submodule|switch|tag|worktree)$/;

/** The subcommand and its arguments, without git's own options. */
export function gitSubcommand(args: string[]): string[] {
  return afterOptions(args, VALUED_OPTIONS);
}

const PUSHES = 'It pushes to a remote repository.';
const FORCES_PUSH = "It can overwrite or delete the remote's history.";

/** Git takes any unambiguous start of a long option. `+ref` forces, and `:ref` deletes. */
const FORCES = /^(--(for|mi|de|pru)|-[a-z]*[fd][a-z]*$|\+|:.)/;

export function isPush(gitArgs: string[]): boolean {
  const [subcommand, next] = gitSubcommand(gitArgs);
  return subcommand === 'push' || (subcommand === 'subtree' && next === 'push');
}

export function isForcedPush(gitArgs: string[]): boolean {
  return isPush(gitArgs) && gitSubcommand(gitArgs).some((arg) => FORCES.test(arg));
}

/** By subcommand, the further arguments that name a program, a setting or a folder of hooks. */
const PROGRAM_ARGUMENTS = new Map([
  ['clone', /^(-[a-z]*[cu]|--(co|te))/],
  ['rebase', /^-[a-z]*x/],
  ['submodule', /^foreach$/],
  ['bisect', /^run$/],
]);

/** Whether the arguments name a program for git to run, or a setting that could. */
export function namesProgram(gitArgs: string[]): boolean {
  const words = gitSubcommand(gitArgs);
  const own = gitArgs.slice(0, gitArgs.length - words.length);
  const naming = PROGRAM_ARGUMENTS.get(words[0] ?? '');
  return (
    words.some((arg) => naming?.test(arg)) ||
    own.some((arg) => /^(-c$|--(config-env|exec-path|git-dir))/.test(arg)) ||
    gitArgs.some((arg) => /^(--(rece|upl|ex(e|ec)?(=|$))|ext::)/.test(arg))
  );
}

export function gitRisk(gitArgs: string[]): string | undefined {
  const [subcommand = '', ...rest] = gitSubcommand(gitArgs);
  const args = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  const isDryRun =
    args.includes('--dry-run') || (/^(push|clean)$/.test(subcommand) && hasLetter(args, 'n'));
  if (isDryRun) return undefined;
  if (isPush(gitArgs)) return [PUSHES, isForcedPush(gitArgs) ? FORCES_PUSH : []].flat().join(' ');
  return isForced(subcommand, args) ? 'It forces a git operation, which can lose work.' : undefined;
}

function isForced(subcommand: string, args: string[]): boolean {
  if (subcommand === 'reset') return args.includes('--hard');
  if (subcommand === 'filter-branch' || subcommand === 'filter-repo') return true;
  if (subcommand === 'branch' && hasLetter(args, 'D')) return true;
  if (!FORCEABLE.test(subcommand) || args.includes('--cached')) return false;
  return hasLetter(args, 'f') || args.includes('--force') || args.includes('--discard-changes');
}
