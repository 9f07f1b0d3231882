import { run } from '../../os/run.js';
import { Failure } from '../../lib/failure.js';
import { builtFile } from '../../lib/install.js';
import type { Surveys } from './survey-process.js';

export type Survey<Name extends keyof Surveys> = Awaited<ReturnType<Surveys[Name]>>;
export type ProcessInfo = Survey<'processes'>[number];

export async function survey<Name extends keyof Surveys>(
  name: Name,
  signal: AbortSignal,
): Promise<Survey<Name>> {
  const script = builtFile('features/system/survey-process.js');
  const { status, ending, stdout, stderr } = await run(process.execPath, [script, name], {
    signal,
  });
  if (status !== 'ok') throw new Error(`The ${name} survey ${ending}: ${stderr}`);
  return JSON.parse(stdout) as Survey<Name>;
}

export async function surveyProcesses(signal: AbortSignal): Promise<ProcessInfo[]> {
  const processes = await survey('processes', signal);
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
