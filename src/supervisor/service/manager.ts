import { homedir } from 'node:os';
import { DEFAULT_LIMITS } from '../../config/limits.js';
import { childEnvironment } from '../../os/environment.js';
import { Failure } from '../../lib/failure.js';
import { shorten } from '../../lib/text.js';

/** What the system is asked to run. */
export interface Service {
  name: string;
  command: string[];
  homeRoot: string;
}

/** One system's way to run a program at sign-in. */
export interface Manager {
  /** Such as "systemd user unit gatehouse.service". */
  title: string;
  /** The definition that `register` writes. */
  file: string;
  /** Sets it to run at the next sign-in, and disturbs nothing that runs now. */
  register(): Promise<void>;
  isEnabled(): Promise<boolean>;
  /** Ends an earlier run that is waiting to retry. */
  start(): Promise<void>;
  unregister(): Promise<void>;
}

export interface ManagerProgram {
  run(...args: string[]): Promise<void>;
  succeeds(...args: string[]): Promise<boolean>;
}

/** Only exit codes are read: the messages are in the owner's language. */
export function managerProgram(
  file: string,
  leading: string[],
  advice: string,
  timeoutMs: number = DEFAULT_LIMITS.serviceManagerMs,
): ManagerProgram {
  async function complaintOf(args: string[]): Promise<string | undefined> {
    const { execa } = await import('execa');
    const { failed, stderr, shortMessage } = await execa(file, [...leading, ...args], {
      cwd: homedir(),
      env: childEnvironment(),
      extendEnv: false,
      stdin: 'ignore',
      timeout: timeoutMs,
      reject: false,
    });
    return failed ? shorten(stderr?.trim() || String(shortMessage), 300) : undefined;
  }

  return {
    succeeds: async (...args) => (await complaintOf(args)) === undefined,
    async run(...args) {
      const complaint = await complaintOf(args);
      if (complaint === undefined) return;
      const command = [file, ...leading, args[0]].join(' ');
      throw new Failure('service_manager', `"${command}" failed: ${complaint}\n${advice}`);
    },
  };
}

export function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
