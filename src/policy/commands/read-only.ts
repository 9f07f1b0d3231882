import { type Command, type Dialect, isUnknown } from './command.js';
import { recogniseCommands } from './recognise.js';

/** Programs that never write a file or start a program, whatever their options. */
const READERS = new Set(
  [
    'echo printf pwd cd true false test [ sleep exit which type whoami id uname nproc date seq',
    'ls cat head tail wc nl tac cut tr grep egrep fgrep diff cmp stat du df ps jq od printenv',
    'basename dirname realpath readlink md5sum sha1sum sha256sum shasum',
    'dir get-childitem gci get-content gc get-item get-location get-date get-process test-path',
    'select-string sls write-output write-host set-location start-sleep',
  ].flatMap((names) => names.split(' ')),
);

/** Programs that only read, unless an argument matches the pattern. */
const READERS_UNLESS = new Map([
  ['find', /^-(delete|exec|ok|fprint|fls)/],
  ['rg', /^--(pre|hostname-bin)/],
  ['sort', /^(-[^-]*o|--(o|co))/],
  ['git', /^(-O|--(ou|op|ext|textconv))/],
]);
const GIT_READS =
  /^(status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|describe)$/;

const DISCARDED = /^(\/dev\/(null|stdout|stderr)|\$null)$/i;
/** A variable such as PATH changes what a name runs, and in PowerShell brackets call methods. */
const HIDES_WORK: Record<Dialect, RegExp> = { bash: /(^|[\s;&|('"`])\w+\+?=/, powershell: /[(=]/ };

/** Whether a command is known to change no file. In doubt, it is not. */
export function onlyReads(given: string | string[], dialect: Dialect): boolean {
  if (HIDES_WORK[dialect].test([given].flat().join(' '))) return false;
  const commands = recogniseCommands(given, dialect, undefined) ?? [];
  return commands.length > 0 && commands.every(isReader);
}

function isReader({ program, invokedAs, args, writes, isWrapper }: Command): boolean {
  if (!writes.every((target) => DISCARDED.test(target))) return false;
  // A program that is given by its path may be any file that bears a reader's name.
  if (invokedAs.toLowerCase() !== program) return false;
  if (READERS.has(program)) return true;
  if (/^(ba|z)?sh$/.test(program)) return isWrapper && /^-l?c$/.test(args[0] ?? '');
  if (program === 'sed')
    return (
      args[0] === '-n' &&
      /^[\d,$]+p$/.test(args[1] ?? '') &&
      args.slice(2).every((arg) => /^[\w./]/.test(arg))
    );
  if (program === 'git' && !GIT_READS.test(args[0] ?? '')) return false;
  const writing = READERS_UNLESS.get(program);
  return writing !== undefined && !args.some((arg) => writing.test(arg) || isUnknown(arg));
}
