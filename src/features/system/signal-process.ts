import { z } from 'zod';
import { defineTool, type Tool } from '../../calls/tool.js';
import { timeToWait } from '../../calls/yield-time.js';
import { Failure, Refusal } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { isProcessRunning } from './conditions.js';
import { ownProcesses } from './own-processes.js';
import { queryProcesses } from './query.js';

const ENDING_SIGNALS = ['SIGTERM', 'SIGKILL', 'SIGINT'];
const OTHER_SIGNALS = ['SIGHUP', 'SIGQUIT', 'SIGSTOP', 'SIGCONT', 'SIGUSR1', 'SIGUSR2'];

export function signalProcess(hostPids: () => number[]): Tool {
  return defineTool({
    name: 'signal_process',
    description: 'Sends a signal (default SIGTERM) to one process. For a job, use stop_job.',
    input: z.strictObject({
      pid: z.number().min(1).refine(Number.isInteger, 'must be a whole number'),
      signal: z.string().optional(),
    }),
    scope: 'mcp:process',
    effect: 'destroy',
    async handler({ pid, signal: given = 'SIGTERM' }, call) {
      const signal = signalNamed(given);
      const processes = await queryProcesses(call.signal);
      const target = processes.find((entry) => entry.pid === pid);
      if (target && ownProcesses(processes, hostPids()).has(pid)) {
        throw new Refusal(
          'protected_process',
          `Process ${pid} (${target.name}) is part of Gatehouse, or started it. Only the owner can end it.`,
        );
      }
      if (!target || !(await isProcessRunning(String(pid), call.signal))) {
        throw new Failure('not_found', `There is no process ${pid}. system_info lists them.`);
      }

      process.kill(pid, signal);
      const until =
        performance.now() +
        timeToWait(ENDING_SIGNALS.includes(signal) ? call.limits.signalWaitMs : 0, call);
      const isGone = async (): Promise<boolean> =>
        !(await isProcessRunning(String(pid), call.signal));
      const status = (await poll(isGone, { deadline: until, intervalMs: 200 }))
        ? 'ended'
        : 'running';
      return { facts: { pid, name: target.name, signal, status } };
    },
  });
}

function signalNamed(given: string): string {
  const signal = given.toUpperCase().replace(/^(SIG)?/, 'SIG');
  const known =
    process.platform === 'win32' ? ENDING_SIGNALS : [...ENDING_SIGNALS, ...OTHER_SIGNALS];
  if (known.includes(signal)) return signal;
  throw new Failure('invalid_arguments', `signal must be one of ${known.join(', ')}.`);
}
