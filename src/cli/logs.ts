import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, type Command, InvalidArgumentError } from 'commander';
import { z } from 'zod';
import { loadHome } from '../config/home.js';
import { LogReader } from '../journal/log-reader.js';
import { exitWithReader, formatTime, print, printError, printJson } from '../lib/terminal.js';

const LOGS = ['gateway', 'supervisor', 'update'];

const entrySchema = z.looseObject({
  time: z.string(),
  level: z.string(),
  name: z.string(),
  msg: z.string().default(''),
  err: z.unknown().optional(),
});
type Entry = z.output<typeof entrySchema>;

interface LogsOptions {
  lines: number;
  follow?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("Show the logs; the tunnel's lines are in the supervisor's")
    .addArgument(new Argument('[log]', 'only this log').choices(LOGS))
    .option('-n, --lines <count>', 'how many of the last lines', parseCount, 50)
    .option('-f, --follow', 'keep printing new lines')
    .option('--json', 'print one JSON object a line')
    .action(logs);
}

async function logs(only: string | undefined, options: LogsOptions): Promise<void> {
  exitWithReader();
  const folder = loadHome().logs;
  const readers = (only ? [only] : LOGS).map((name) => new LogReader(folder, name));
  const show = options.json ? printJson : printEntry;
  const read = (limit?: number): Entry[] =>
    readers
      .flatMap((reader) => reader.read(limit).flatMap(parseEntry))
      .sort((left, right) => Date.parse(left.time) - Date.parse(right.time));

  const recent = read(options.lines);
  for (const entry of recent.slice(Math.max(0, recent.length - options.lines))) show(entry);
  if (recent.length === 0 && !options.follow) printError(`Nothing to show in ${folder}.`);
  while (options.follow) {
    await sleep(300);
    for (const entry of read()) show(entry);
  }
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

/** A crash or a full disk can leave a partial line, which is skipped. */
function parseEntry(line: string): Entry[] {
  try {
    return [entrySchema.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

function printEntry({ time, level, name, msg, err, ...fields }: Entry): void {
  const facts = Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const start = [formatTime(Date.parse(time)), level.padEnd(5), name.padEnd(10)];
  print([...start, msg, ...facts].join(' '));
  if (err === undefined) return;
  const stack = typeof err === 'string' ? err : JSON.stringify(err);
  print(...stack.split('\n').map((line) => `    ${line}`));
}
