import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { DEFAULT_LIMITS } from '../../config/limits.js';
import { MINUTE } from '../../lib/durations.js';
import { childEnvironment } from '../../os/environment.js';
import { Failure } from '../../lib/failure.js';
import { endTree, MarkedTree } from '../../os/process-tree.js';
import { proxyEnvironment } from '../proxy.js';

/** Runs one git, install or build step of an update, and gives its output. */
export async function runStep(
  cwd: string,
  program: string,
  args: string[],
  timeoutMs: number = DEFAULT_LIMITS.updateStepMs,
): Promise<string> {
  const step = execa(program, args, {
    cwd,
    // Nobody is there to answer a prompt.
    env: { ...childEnvironment(), ...proxyEnvironment(), GIT_TERMINAL_PROMPT: '0', CI: 'true' },
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
  });
  const isLate = await Promise.race([
    step.then(() => false),
    sleep(timeoutMs, true, { ref: false }),
  ]);
  if (isLate) await abandon(step);
  const result = await step;
  if (!result.failed && !isLate) return result.stdout;
  const cause = isLate
    ? `${result.escapedCommand} took over ${timeoutMs / MINUTE} minutes. Check the network, and update again.`
    : result.shortMessage;
  throw new Failure('step_failed', [cause, result.all.slice(-2000)].join('\n').trim());
}

/** execa's own timeout ends only the first process, then waits for those that share its output. */
async function abandon(step: ChildProcess): Promise<void> {
  if (process.platform !== 'win32' && step.exitCode === null && step.signalCode === null) {
    const tree = new MarkedTree(() => false);
    tree.setLeader(step.pid);
    await endTree(tree);
  }
  step.kill('SIGKILL');
  for (const pipe of [step.stdout, step.stderr]) pipe?.destroy();
}
