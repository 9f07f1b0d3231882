import type { Home } from '../config/home.js';
import { stopAllJobs } from '../jobs/client-commands.js';

/** A stop by the owner also ends jobs. A stop by the system leaves them for the next start. */
export type StoppedBy = 'owner' | 'system';

export interface Shutdown {
  requested: Promise<StoppedBy>;
  request(stoppedBy: StoppedBy): void;
  fail(error: unknown): void;
}

export function listenForShutdown(): Shutdown {
  let request: Shutdown['request'] = () => {};
  let fail: Shutdown['fail'] = () => {};
  const requested = new Promise<StoppedBy>((resolve, reject) => {
    request = resolve;
    fail = reject;
  });
  // The handlers are never removed, because a package manager repeats the terminal's Ctrl-C.
  process.on('SIGINT', () => request('owner'));
  process.on('SIGTERM', () => request('system'));
  process.on('SIGHUP', () => request('system'));
  // A closed terminal must not cut the shutdown short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  return { requested, request, fail };
}

export async function shutDown(
  home: Home,
  stoppedBy: StoppedBy,
  close: () => Promise<void>,
): Promise<void> {
  if (stoppedBy === 'system') return close();
  // Jobs are stopped twice: first so that waiting calls return, then for any that those calls started.
  await stopAllJobs(home).finally(close);
  await stopAllJobs(home);
}
