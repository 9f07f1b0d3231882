import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { expandTilde } from '../../os/user-paths.js';
import { readBash } from './bash.js';
import {
  afterOptions,
  type Command,
  type Dialect,
  isUnknown,
  programName,
  SCRATCH,
  type ShellStep,
  TooDeep,
  UNKNOWN,
  type WrittenCommand,
} from './command.js';
import { readPowerShell } from './powershell.js';
import { unwrap } from './wrappers.js';

const MAX_WRAPPERS = 10;
const MAX_VARIABLES = 100;
const MAX_VALUE_LENGTH = 300;
const MAX_FOLDER_LENGTH = 4096;

const READERS: Record<Dialect, (line: string) => ShellStep[]> = {
  bash: readBash,
  powershell: readPowerShell,
};
const CHANGES_FOLDER = /^(cd|chdir|pushd|popd|sl|(set|push|pop)-location)$/;
const VARIABLE = /\$\{([\w:]+)\}|\$((?:env:)?\w+)/gi;

/** What the line has set so far. */
interface Shell {
  folder: string | undefined;
  variables: Map<string, string>;
  wrappers: number;
}

/** Every program that a shell line or an `argv` would run. Undefined if it is nested too deeply. */
export function recogniseCommands(
  given: string | string[],
  dialect: Dialect,
  folder: string | undefined,
): Command[] | undefined {
  const homes = ['HOME', 'env:USERPROFILE'].map((name) => [name, homedir()] as const);
  const commands: Command[] = [];
  try {
    const steps = Array.isArray(given) ? [{ words: given, writes: [] }] : read(given, dialect);
    follow(steps, { folder, variables: new Map(homes), wrappers: 0 }, commands);
  } catch (error) {
    if (error instanceof TooDeep) return undefined;
    throw error;
  }
  return commands;
}

/** The absolute path that a word names, if that can be told. */
export function locate(word: string, folder: string | undefined): string | undefined {
  if (isUnknown(word)) return undefined;
  const path = expandTilde(word);
  if (isAbsolute(path)) return resolve(path);
  return folder && resolve(folder, path);
}

function read(line: string, dialect: Dialect): ShellStep[] {
  // A terminal sends Enter as a carriage return.
  return READERS[dialect](line.replace(/\r\n?/g, '\n'));
}

function follow(steps: ShellStep[], shell: Shell, commands: Command[]): void {
  for (const step of steps) {
    if (Array.isArray(step)) {
      follow(step, { ...shell, variables: new Map(shell.variables) }, commands);
    } else if ('variable' in step) assign(step.variable, step.value, shell);
    else run(step, shell, commands);
  }
}

function assign(variable: string, written: string, shell: Shell): void {
  if (shell.variables.size >= MAX_VARIABLES && !shell.variables.has(variable)) return;
  const value = /^\$\(mktemp( [^;&|()]*)?\)$/.test(written) ? SCRATCH : expand(written, shell);
  // A variable that is assigned twice is unknown, since either assignment may have run.
  const isCertain = !shell.variables.has(variable) && value.length <= MAX_VALUE_LENGTH;
  shell.variables.set(variable, isCertain ? value : UNKNOWN);
}

function expand(word: string, shell: Shell): string {
  return word.replace(VARIABLE, (whole, braced: string | undefined, bare: string) => {
    const name = braced ?? bare;
    return (name === 'PWD' ? shell.folder : shell.variables.get(name)) ?? whole;
  });
}

function run(written: WrittenCommand, shell: Shell, commands: Command[]): void {
  if (shell.wrappers > MAX_WRAPPERS) throw new TooDeep();
  const [name = '', ...rest] = written.words;
  // A variable in first place may hold a whole command.
  const [first = '', ...held] = /^\$\w+$/.test(name)
    ? expand(name, shell).split(' ')
    : [expand(name, shell)];
  const program = programName(first);
  const args = [...held, ...rest.map((word) => expand(word, shell))];
  const writes = written.writes.map((word) => expand(word, shell));
  const appends = written.appends?.map((word) => expand(word, shell));
  if (!program && writes.length === 0) return;

  const wrapped = unwrap(program, args, written.input);
  const isWrapper = wrapped.length > 0;
  commands.push({
    program,
    invokedAs: first,
    args,
    writes,
    appends,
    folder: shell.folder,
    isWrapper,
  });
  if (CHANGES_FOLDER.test(program)) shell.folder = folderAfter(args, shell.folder);

  const movesFirst = program === 'env' && args.some((arg) => /^(-C|--chdir)/.test(arg));
  const folder = movesFirst ? undefined : shell.folder;
  for (const inner of wrapped) {
    const steps = Array.isArray(inner)
      ? [{ words: inner, writes: [], input: written.input }]
      : read(inner.line, inner.dialect);
    follow([steps], { ...shell, folder, wrappers: shell.wrappers + 1 }, commands);
  }
}

function folderAfter(args: string[], folder: string | undefined): string | undefined {
  const [target] = afterOptions(args.filter((arg) => arg.toLowerCase() !== '/d'));
  const next =
    target === undefined || target.startsWith(SCRATCH) ? undefined : locate(target, folder);
  return next && next.length <= MAX_FOLDER_LENGTH ? next : undefined;
}
