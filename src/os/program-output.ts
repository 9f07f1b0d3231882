import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { childEnvironment } from './environment.js';

const MAX_RECORD_CHARACTERS = 16_384;
const MAX_STDERR_CHARACTERS = 4000;

export interface Program {
  file: string;
  args: string[];
  cwd: string;
  /** On top of the usual environment of a child. */
  env?: Record<string, string>;
  input?: string;
  signal: AbortSignal;
}

export interface ProgramEnd {
  /** True if the reader had enough before the program finished. */
  wasStopped: boolean;
  exitCode: number | null;
  /** The start of its standard error. */
  stderr: string;
}

/** Return `stop` to end the program. */
export type RecordReader = (record: string) => 'stop' | undefined;

/**
 * Hands over a program's output one record at a time, in flat memory: an overlong record is cut.
 * Rejects when the signal aborts.
 */
export async function readRecords(
  { file, args, cwd, env, input, signal }: Program,
  separator: '\n' | '\0',
  read: RecordReader,
): Promise<ProgramEnd> {
  signal.throwIfAborted();
  const environment = { ...childEnvironment(), ...env };
  const child = spawn(file, args, { cwd, env: environment, signal, windowsHide: true });
  // A program that exits without reading its input says why itself.
  child.stdin.on('error', () => undefined).end(input);

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(0, MAX_STDERR_CHARACTERS);
  });

  async function readOutput(): Promise<boolean> {
    let unfinished = '';
    for await (const text of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      const records = (unfinished + text).split(separator).map(cut);
      unfinished = records.pop() ?? '';
      if (records.some((record) => read(record) === 'stop')) return true;
    }
    return unfinished !== '' && read(unfinished) === 'stop';
  }

  try {
    const closed = once(child, 'close');
    const output = readOutput().then((wasStopped) => {
      if (wasStopped) child.kill();
      return wasStopped;
    });
    const [wasStopped] = await Promise.all([output, closed]);
    return { wasStopped, exitCode: child.exitCode, stderr: stderr.trim() };
  } finally {
    child.kill();
  }
}

function cut(record: string): string {
  return record.length > MAX_RECORD_CHARACTERS ? record.slice(0, MAX_RECORD_CHARACTERS) : record;
}
