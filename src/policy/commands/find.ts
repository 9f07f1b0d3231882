import { isOption, UNKNOWN } from './command.js';

const ACTIONS = ['-exec', '-execdir', '-ok', '-okdir'];
const WIDENING = ['-o', '-or', '-not', '!', ','];

/** What `find` runs on its matches. `-delete` counts as `rm -r`. */
export function commandsOfFind(args: string[]): string[][] {
  const match = typicalMatch(args);
  const commands: string[][] = [];
  let action: string[] | undefined;
  for (const arg of args) {
    if (arg === ';' || arg === '+') action = undefined;
    else if (action) action.push(arg === '{}' ? match : arg);
    else if (arg === '-delete') commands.push(['rm', '-r', match]);
    else if (ACTIONS.includes(arg)) commands.push((action = []));
  }
  return commands;
}

/** For a plain search by name in one folder, a path that stands for all that it finds. */
function typicalMatch(args: string[]): string {
  const [folder = '', firstTest = ''] = args;
  const isPlain =
    !isOption(folder) && isOption(firstTest) && !args.some((arg) => WIDENING.includes(arg));
  const nameAt = args.indexOf('-name');
  const actionAt = args.findIndex((arg) => arg === '-delete' || ACTIONS.includes(arg));
  return isPlain && nameAt !== -1 && nameAt < actionAt ? `${folder}/${args[nameAt + 1]}` : UNKNOWN;
}
