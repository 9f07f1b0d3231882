import { StringDecoder } from 'node:string_decoder';
import { run, type RunOptions } from './run.js';

const MAX_RECORD_CHARACTERS = 16_384;

export interface Program extends RunOptions {
  file: string;
  args: string[];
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

/** Runs a program and reads its output one record at a time, in flat memory: an overlong record is cut. */
export async function readRecords(
  { file, args, ...options }: Program,
  separator: '\n' | '\0',
  read: RecordReader,
): Promise<ProgramEnd> {
  const decoder = new StringDecoder();
  let unfinished = '';
  const { status, exitCode, stderr, ending } = await run(file, args, {
    ...options,
    readStdout(bytes) {
      const records = (unfinished + decoder.write(bytes))
        .split(separator)
        .map((record) => record.slice(0, MAX_RECORD_CHARACTERS));
      unfinished = records.pop() ?? '';
      return records.some((record) => read(record) === 'stop') ? 'stop' : undefined;
    },
  });
  const wasStopped = status === 'stopped' || (unfinished !== '' && read(unfinished) === 'stop');
  return {
    wasStopped,
    exitCode,
    stderr: stderr || (exitCode === null ? `${file} ${ending}.` : ''),
  };
}
