export type Dialect = 'bash' | 'powershell';

/** One command as a parser reads it. Quotes are gone; `$name` and the like are still in the words. */
export interface WrittenCommand {
  words: string[];
  /** The targets of its output redirections. */
  writes: string[];
  /** The targets that it only appends to. */
  appends?: string[];
  /** Text that the line itself feeds to it. */
  input?: string;
}

interface Assignment {
  variable: string;
  value: string;
}

/** A nested list is a subshell: its changes of folder and variables end with it. */
export type ShellStep = WrittenCommand | Assignment | ShellStep[];

/** One program that a line would run. */
export interface Command {
  /** In lower case, with no folder and no `.exe`. Empty for a bare redirection. */
  program: string;
  /** The first word in full. */
  invokedAs: string;
  args: string[];
  writes: string[];
  appends?: string[];
  /** The folder that it runs in, or undefined after a `cd` whose target is unknown. */
  folder: string | undefined;
  /** True if it only starts other commands, which are listed too. */
  isWrapper: boolean;
}

/** Stands for what only the running shell knows, such as the items that `xargs` adds. */
export const UNKNOWN = '$?';

/** Stands for a path that `mktemp` made earlier in the same line. */
export const SCRATCH = '<temporary>';

/** Thrown for a line that is nested too deeply to tell what it runs. */
export class TooDeep extends Error {}

export function isUnknown(word: string): boolean {
  return /[$`{]|%\w+%|^~[^\\/]/.test(word);
}

export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(exe|cmd|bat|com|ps1)$/, '');
}

export function isOption(word: string): boolean {
  return word.startsWith('-');
}

/** Whether a one-letter option is given, alone or in a group such as `-rf`. */
export function hasLetter(args: string[], letter: string): boolean {
  return args.some((arg) => /^-[a-z]+$/i.test(arg) && arg.includes(letter));
}

/** PowerShell takes any prefix of a parameter's name, in any letter case. */
export function isParameter(arg: string, name: string): boolean {
  const [typed = ''] = arg.toLowerCase().split(':');
  return typed.length > 1 && `-${name}`.startsWith(typed);
}

/** The words from the first one that is neither an option nor the value of one of `valued`. */
export function afterOptions(args: string[], valued: readonly string[] = []): string[] {
  let index = 0;
  for (let arg = args[0]; arg !== undefined && isOption(arg); arg = args[index]) {
    index += valued.includes(arg) ? 2 : 1;
    if (arg === '--') break;
  }
  return args.slice(index);
}

/**
 * Whether the arguments begin with these subcommands. Options may come between,
 * and since any option may take a value, so may the word after one.
 */
export function hasSubcommands(args: string[], wanted: ((arg: string) => boolean)[]): boolean {
  let found = 0;
  for (const [index, arg] of args.entries()) {
    const matches = wanted[found];
    if (!matches) break;
    if (matches(arg)) found += 1;
    else if (!isOption(arg) && !/^-[^=]*$/.test(args[index - 1] ?? '')) return false;
  }
  return found === wanted.length;
}
