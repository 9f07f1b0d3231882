import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, rmSync, writeSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';

/** A named pipe in place of a file: a program that reads it waits, as on a disk that hangs. */
export function stallAt(path: string) {
  rmSync(path, { force: true });
  execFileSync('mkfifo', [path]);
  let descriptor: number | undefined;
  onTestFinished(() => {
    if (descriptor !== undefined) closeSync(descriptor);
    rmSync(path, { force: true });
  });

  const succeeds = (attempt: () => unknown) => {
    try {
      attempt();
      return true;
    } catch {
      return false;
    }
  };
  // A pipe can be opened this way, and written to, only while it has a reader.
  const open = () => (descriptor = openSync(path, constants.O_WRONLY | constants.O_NONBLOCK));
  return {
    reached: () => vi.waitUntil(() => succeeds(open), 30_000),
    abandoned: () => vi.waitUntil(() => !succeeds(() => writeSync(descriptor ?? -1, '\n')), 30_000),
  };
}
