import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { isAutostartFile } from '../../policy/autostart-files.js';
import { type Command, isOption } from '../../policy/commands/command.js';
import { locate } from '../../policy/commands/recognise.js';

const WRITES_ITS_OPERANDS =
  /^(tee|truncate|sc|ac|ni|(set|add|clear)-content|out-file|new-item|tee-object)$/;
const WRITES_ITS_LAST_OPERAND = /^(cp|mv|ln|install|rsync|copy|move|cpi|mi|(copy|move)-item)$/;
const SETS_REGISTRY = /^(reg|sp|(set|new)-itemproperty)$/;

/** Whether the command writes a file, or registers a program, that runs at login. */
export function changesAutostart(command: Command): boolean {
  return (
    registersProgram(command) ||
    [...command.writes, ...writtenOperands(command)].some(
      (word) => /^\$profile\b/i.test(word) || isAutostartFile(locate(word, command.folder) ?? word),
    )
  );
}

function writtenOperands({ program, args }: Command): string[] {
  const operands = args.filter((arg) => !isOption(arg));
  const editsInPlace =
    /^(sed|perl)$/.test(program) && args.some((arg) => /^(-[a-zE]{0,3}i|--in-place)/.test(arg));
  if (editsInPlace || WRITES_ITS_OPERANDS.test(program)) return operands;
  if (/^(curl|wget|iwr|invoke-webrequest)$/.test(program)) {
    return args.filter((_arg, at) => /^(-[a-z]*o|--output|-outfile)$/i.test(args[at - 1] ?? ''));
  }
  const destination = operands.at(-1);
  if (!WRITES_ITS_LAST_OPERAND.test(program) || destination === undefined) return [];
  // The destination may be a folder. A backup such as `cp ~/.bashrc old.txt` names a file.
  const isFolder = /(^|[\\/])(\.{0,2}|~|\.config)$/.test(destination) || destination === homedir();
  const sources = isFolder ? operands.slice(0, -1) : [];
  return [destination, ...sources.map((source) => join(destination, basename(source)))];
}

function registersProgram({ program, args }: Command): boolean {
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  if (SETS_REGISTRY.test(program)) return has(/CurrentVersion\\Run/i) && !has(/^query$/i);
  switch (program) {
    case 'crontab':
      return !has(/^-l$/);
    case 'systemctl':
      return has(/^enable$/);
    case 'launchctl':
      return has(/^(load|bootstrap|enable)$/);
    case 'schtasks':
      return has(/^\/create$/i);
    default:
      return program === 'register-scheduledtask';
  }
}
