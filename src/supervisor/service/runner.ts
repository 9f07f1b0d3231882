import { DEFAULT_LIMITS } from '../../config/limits.js';
import type { Home } from '../../config/home.js';
import { askInstance } from '../../health/instance.js';
import { MINUTE, SECOND } from '../../lib/durations.js';
import { builtFile } from '../../lib/install.js';
import { shorten } from '../../lib/text.js';
import { startChild } from '../child.js';
import { sleepOrWake, retryDelay } from '../timing.js';
import { cancelRetries, recordAttempt, readAttempt } from './attempt.js';

const BACK_OFF = { firstRetryMs: 10 * SECOND, longestRetryMs: 5 * MINUTE };
const LINES_KEPT = 6;

interface Run {
  home: Home;
  environment: Record<string, string>;
  stopped: AbortSignal;
}

/**
 * Runs `gatehouse start` until it exits with 0. Task Scheduler does not restart a program that
 * exits with an error, and launchd does not back off, so every system gets this loop.
 */
export async function runService(run: Run): Promise<void> {
  const { home, stopped } = run;
  let failures = 0;
  while (!stopped.aborted && !(await isRunning(home))) {
    const startedAt = Date.now();
    const problem = await startOnce(run);
    if (problem === undefined || stopped.aborted || (await isRunning(home))) break;
    process.stderr.write(`${problem}\n`);
    failures = Date.now() - startedAt > DEFAULT_LIMITS.settledMs ? 1 : failures + 1;
    if (!(await awaitRetry(run, problem, retryDelay(failures, BACK_OFF)))) break;
  }
}

/** Returns why the run failed, or undefined after a requested stop. The run has no terminal. */
async function startOnce({ home, environment, stopped }: Run): Promise<string | undefined> {
  let lines: string[] = [];
  const child = startChild(process.execPath, [builtFile('main.js'), 'start'], {
    env: environment,
    stdout: 'ignore',
    onLine: (line) => (lines = [...lines, shorten(line, 400)].slice(-LINES_KEPT)),
  });
  const isRecorded = recordAttempt(home, { pid: child.process.pid });
  stopped.addEventListener('abort', () => child.process.kill('SIGTERM'), { signal: child.gone });
  if (stopped.aborted) child.process.kill('SIGTERM');
  const how = await child.ended;
  if (child.process.exitCode === 0 || (isRecorded && !readAttempt(home))) return undefined;
  return [`"gatehouse start" ${how}.`, ...lines].join('\n');
}

/** False if the owner meanwhile stopped Gatehouse, or started it by hand. */
async function awaitRetry({ home, stopped }: Run, problem: string, ms: number): Promise<boolean> {
  const isRecorded = recordAttempt(home, { problem });
  for (let waited = 0; waited < ms && !stopped.aborted; waited += SECOND) {
    await sleepOrWake(SECOND, stopped);
    if (isRecorded && !readAttempt(home)) return false;
    if (await isRunning(home)) {
      if (readAttempt(home)?.problem === problem) cancelRetries(home);
      return false;
    }
  }
  return true;
}

/** An error counts as "not running", since the instance lock prevents a second start anyway. */
function isRunning(home: Home): Promise<boolean> {
  return askInstance(home, 'status').then(Boolean, () => false);
}
