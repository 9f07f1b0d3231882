import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { execa, type Options } from 'execa';
import { childEnvironment } from '../os/environment.js';

/** Waits for the end of its input, which is the death of the supervisor, then ends process $1. */
const TETHER = `read -r _; kill "$1" || exit
for _ in 1 2 3 4 5; do sleep 0.2; kill -0 "$1" || exit; done; kill -9 "$1"`;

export interface Child {
  process: ChildProcess;
  /** Aborted when the process has ended. */
  gone: AbortSignal;
  /** How it ended, such as "exited with code 1". */
  ended: Promise<string>;
  /** Kills it unless it ends by itself in time. */
  endWithin(graceMs: number): Promise<void>;
}

interface ChildOptions extends Pick<Options, 'ipc' | 'stdout'> {
  env?: Record<string, string>;
  onLine(line: string): void;
}

/** Starts a process that cannot outlive this one. */
export function startChild(file: string, args: string[], options: ChildOptions): Child {
  const child = execa(file, args, {
    env: { ...childEnvironment(), ...options.env },
    extendEnv: false,
    stdin: 'ignore',
    stdout: options.stdout,
    ipc: options.ipc,
    serialization: 'json',
    buffer: false,
    reject: false,
    cleanup: false,
    forceKillAfterDelay: false,
    // In a group of its own, it is spared the terminal's Ctrl-C and can be stopped in order.
    detached: process.platform !== 'win32',
  });
  for (const input of [child.stdout, child.stderr]) {
    if (input) createInterface({ input }).on('line', (line) => options.onLine(line));
  }
  tether(child);

  // Its own children may hold the pipes open long after it has gone.
  child.once('exit', () => {
    setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()), 500).unref();
  });
  const gone = new AbortController();
  const ended = child.then(({ exitCode, signal, code }) => {
    gone.abort();
    if (signal) return `was ended by ${signal}`;
    return exitCode === undefined ? `could not be run (${code})` : `exited with code ${exitCode}`;
  });

  async function endWithin(graceMs: number): Promise<void> {
    const timer = setTimeout(() => child.kill('SIGKILL'), graceMs);
    await ended;
    clearTimeout(timer);
  }
  return { process: child, gone: gone.signal, ended, endWithin };
}

function tether(child: ChildProcess): void {
  // On Windows, Node's job object does this for every child that is not detached.
  if (process.platform === 'win32' || child.pid === undefined) return;
  const watcher = spawn('/bin/sh', ['-c', TETHER, 'gatehouse-tether', String(child.pid)], {
    env: childEnvironment(),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.once('error', () => child.kill('SIGKILL'));
  child.once('exit', () => watcher.kill('SIGKILL'));
}
