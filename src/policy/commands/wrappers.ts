import { afterOptions, type Dialect, isOption, isParameter, UNKNOWN } from './command.js';

/** What a wrapper starts: a program with its arguments, or a line for a shell. */
export type Wrapped = string[] | { line: string; dialect: Dialect };

/** Programs that run the rest of their arguments, with those of their options that take a value. */
const PREFIXES = new Map(
  Object.entries({
    sudo: '-u -g -h -p -C -D -R -T -U --user --group',
    doas: '-u -C',
    pkexec: '--user',
    run0: '-u',
    gsudo: '-u',
    builtin: '',
    busybox: '',
    caffeinate: '-t -w',
    call: '',
    corepack: '',
    exec: '-a',
    ionice: '-c -n',
    nice: '-n',
    noglob: '',
    nohup: '',
    setsid: '',
    stdbuf: '-i -o -e',
    time: '-f -o',
    'xvfb-run': '-n -s',
    wsl: '-d -u --distribution --user --cd',
    bunx: '-p',
    npx: '-p --package',
    pnpx: '--package',
    uvx: '--from --with',
  }).map(([program, options]) => [program, options.split(' ')]),
);

const RUNNERS = /^(npm exec|(pnpm|yarn) (exec|dlx)|bundle exec|(uv|poetry|pipenv|pipx|pdm) run)$/;
const RUNNER_OPTIONS = ['-C', '-F', '--cwd', '--dir', '--filter', '--prefix', '--workspace'];
const POSIX_SHELLS = /^(sh|bash|zsh|dash|ksh|ash|fish|su)$/;
const FIND_ACTIONS = ['-exec', '-execdir', '-ok', '-okdir'];
const FIND_WIDENING_OPERATORS = ['-o', '-or', '-not', '!', ','];

/** The commands that this one starts, as far as its words tell. */
export function unwrap(program: string, args: string[], input: string | undefined): Wrapped[] {
  const valued = PREFIXES.get(program);
  if (valued) return [afterOptions(args, valued)];
  const [subcommand = '', ...rest] = afterOptions(args, RUNNER_OPTIONS);
  if (RUNNERS.test(`${program} ${subcommand}`)) return [afterOptions(rest)];
  // These run an installed program by its bare name too.
  if (/^(pnpm|yarn|bun)$/.test(program) && subcommand === 'rimraf') return [[subcommand, ...rest]];
  if (POSIX_SHELLS.test(program)) return line(scriptOfShell(args) ?? input, 'bash');
  if (/^(python[\d.]*|py)$/.test(program)) return args[0] === '-m' ? [args.slice(1)] : [];

  switch (program) {
    case 'env':
    case 'cross-env':
      return unwrapEnv(args);
    case 'command':
      return /^-v$/i.test(args[0] ?? '') ? [] : [afterOptions(args)];
    case 'timeout':
    case 'flock':
      return [afterOptions(args, ['-k', '-s', '-w', '--signal', '--kill-after']).slice(1)];
    case 'xargs':
      return [[...afterOptions(args, ['-a', '-d', '-E', '-I', '-L', '-n', '-P', '-s']), UNKNOWN]];
    case 'find':
      return commandsOfFind(args);
    case 'eval':
    case 'watch':
      return line(afterOptions(args, ['-n', '--interval']).join(' '), 'bash');
    case 'trap':
      return line(afterOptions(args)[0], 'bash');
    case 'pwsh':
    case 'powershell':
      return line(scriptOfPowerShell(args) ?? input, 'powershell');
    case 'iex':
    case 'invoke-expression':
      return line(afterOptions(args).join(' '), 'powershell');
    case 'cmd':
      return line(wordsAfter(args, (arg) => /^\/\/?[ck]$/i.test(arg))?.join(' '), 'powershell');
    case 'start':
    case 'saps':
    case 'start-process':
      return line(args.filter((arg) => !isStartParameter(arg)).join(' '), 'powershell');
    default:
      return [];
  }
}

function line(text: string | undefined, dialect: Dialect): Wrapped[] {
  return text ? [{ line: text, dialect }] : [];
}

function wordsAfter(args: string[], isMarker: (arg: string) => boolean): string[] | undefined {
  const index = args.findIndex(isMarker);
  return index === -1 ? undefined : args.slice(index + 1);
}

function unwrapEnv(args: string[]): Wrapped[] {
  if (args[0] === '-S') return line(args.slice(1).join(' '), 'bash');
  const words = afterOptions(args, ['-u', '-C', '--unset', '--chdir']);
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  return start === -1 ? [] : [words.slice(start)];
}

function scriptOfShell(args: string[]): string | undefined {
  const rest = wordsAfter(args, (arg) => /^(-[a-z]{0,8}c[a-z]{0,8}|--command)$/.test(arg));
  return rest && afterOptions(rest, ['-o'])[0];
}

function scriptOfPowerShell(args: string[]): string | undefined {
  const encoded = wordsAfter(args, (arg) => arg === '-ec' || isParameter(arg, 'encodedcommand'));
  if (encoded) return Buffer.from(encoded[0] ?? '', 'base64').toString('utf16le');
  const lowered = args.map((arg) => (isOption(arg) ? arg.toLowerCase() : arg));
  const words =
    wordsAfter(args, (arg) => isParameter(arg, 'command')) ??
    afterOptions(lowered, ['-executionpolicy', '-ep', '-windowstyle']);
  return words.length > 0 ? words.join(' ') : undefined;
}

function isStartParameter(arg: string): boolean {
  return /^(-(filepath|argumentlist|args|wait|nonewwindow|passthru)|\/(b|wait|min))$/i.test(arg);
}

/** What `find` runs on its matches. `-delete` counts as `rm -r`. */
function commandsOfFind(args: string[]): string[][] {
  const match = typicalMatch(args);
  const commands: string[][] = [];
  let action: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') action = undefined;
    else if (action) action.push(arg === '{}' ? match : arg);
    else if (arg === '-delete') commands.push(['rm', '-r', match]);
    else if (FIND_ACTIONS.includes(arg)) commands.push((action = []));
  }
  return commands;
}

/** For a plain search by name in one folder, a path that stands for all that it finds. */
function typicalMatch(args: string[]): string {
  const [folder = '', firstTest = ''] = args;
  const isPlain =
    !isOption(folder) &&
    isOption(firstTest) &&
    !args.some((arg) => FIND_WIDENING_OPERATORS.includes(arg));
  const nameAt = args.indexOf('-name');
  const actionAt = args.findIndex((arg) => arg === '-delete' || FIND_ACTIONS.includes(arg));
  return isPlain && nameAt !== -1 && nameAt < actionAt ? `${folder}/${args[nameAt + 1]}` : UNKNOWN;
}
