import { run } from '../../os/run.js';
import { Failure } from '../../lib/failure.js';
import { builtFile } from '../../lib/install.js';
import type { Queries } from './query-process.js';

export type QueryResult<Name extends keyof Queries> = Awaited<ReturnType<Queries[Name]>>;
export type ProcessInfo = QueryResult<'processes'>[number];

export async function query<Name extends keyof Queries>(
  name: Name,
  signal: AbortSignal,
): Promise<QueryResult<Name>> {
  const script = builtFile('features/system/query-process.js');
  const { status, ending, stdout, stderr } = await run(process.execPath, [script, name], {
    signal,
  });
  if (status !== 'ok') throw new Error(`The ${name} query ${ending}: ${stderr}`);
  return JSON.parse(stdout) as QueryResult<Name>;
}

export async function queryProcesses(signal: AbortSignal): Promise<ProcessInfo[]> {
  const processes = await query('processes', signal);
  // systeminformation returns an empty list when it cannot read the processes.
  if (processes.some(({ pid }) => pid === process.pid)) return processes;
  throw new Failure(
    'unavailable',
    'The processes could not be listed. On Linux the owner can install ps (procps).',
  );
}

export function commandLine({ path, command, params }: ProcessInfo): string {
  // On Windows `command` is the whole line already.
  if (process.platform === 'win32') return command;
  return `${path ? `${path}/` : ''}${command} ${params}`.trim();
}
