import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { childEnvironment } from '../../os/environment.js';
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
  const options = { env: childEnvironment(), signal, maxBuffer: Infinity, windowsHide: true };
  const { stdout } = await promisify(execFile)(process.execPath, [script, name], options);
  return JSON.parse(stdout) as Survey<Name>;
}

export async function surveyProcesses(signal: AbortSignal): Promise<ProcessInfo[]> {
  const processes = await survey('processes', signal);
  // The library answers with an empty list when it cannot look.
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
