import { errorCode, Failure } from '../lib/failure.js';
import { childEnvironment } from '../os/environment.js';
import { SECOND } from '../lib/durations.js';

export interface Command {
  program: string;
  args: string[];
  input?: string | Buffer;
  env?: Record<string, string>;
  /** True if it leaves a process behind, which would hold our pipes open. */
  lingers?: boolean;
  timeoutMs?: number;
}

/** Runs one of the system's own programs. Undefined if it fails; throws if it is not installed. */
export async function runProgram(command: Command): Promise<string | undefined> {
  const { execa } = await import('execa');
  const result = await execa(command.program, command.args, {
    env: { ...childEnvironment(), ...command.env },
    extendEnv: false,
    input: command.input ?? '',
    stdout: command.lingers ? 'ignore' : 'pipe',
    stderr: 'ignore',
    // On Windows a detached program would get a console window of its own.
    detached: command.lingers === true && process.platform !== 'win32',
    stripFinalNewline: false,
    maxBuffer: 10_000_000,
    timeout: command.timeoutMs ?? 10 * SECOND,
    reject: false,
  });
  if (errorCode(result) === 'ENOENT') {
    throw new Failure(
      'program_missing',
      `This needs the program "${command.program}". The owner can install it.`,
    );
  }
  return result.failed ? undefined : (result.stdout ?? '');
}

/** Values reach the script through `env` or its input, never as part of its text. */
export function powerShell(script: string, extra: Partial<Command> = {}): Command {
  const preamble = `$ErrorActionPreference = 'Stop'
[Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)`;
  const encoded = Buffer.from(`${preamble}\n${script}`, 'utf16le').toString('base64');
  return {
    program: 'powershell.exe',
    args: ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded],
    ...extra,
  };
}
