import { isDiskFull, SpareSpace } from '../store/spare-space.js';
import { connectToHost, type HostConnection } from './host-connection.js';
import { JobPaths } from './paths.js';

const DELETES = /\b(rm|rmdir|unlink|truncate|del|delete|erase|rd|remove-item|clean|prune)\b/i;

interface ReserveLoan {
  users: number;
  hosts: Promise<(HostConnection | undefined)[]>;
}

const loans = new Map<string, ReserveLoan>();

/** Guesses whether a command deletes files. A wrong guess only lets it start on a full disk. */
export function mayFreeSpace(command: string | string[]): boolean {
  return DELETES.test([command].flat().join(' '));
}

/**
 * Lets `work` create small files on a full disk, by releasing the spare space. Jobs are suspended
 * until the space is reclaimed, since one of them may be filling the disk.
 */
export async function withDiskReserve<Result>(
  homeRoot: string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  if (!isDiskFull(homeRoot)) return work();
  const spare = new SpareSpace(homeRoot);
  const loan = loans.get(homeRoot) ?? { users: 0, hosts: holdJobs(new JobPaths(homeRoot)) };
  loans.set(homeRoot, loan);
  loan.users++;
  const hosts = await loan.hosts;
  try {
    spare.release();
    return await work();
  } finally {
    if (--loan.users === 0) {
      loans.delete(homeRoot);
      try {
        spare.reclaim();
      } finally {
        for (const host of hosts) host?.close();
      }
    }
  }
}

/** Suspends every host's jobs. Errors are ignored, since the work is still worth trying. */
function holdJobs(paths: JobPaths): ReserveLoan['hosts'] {
  return Promise.all(
    paths.allHostInfo().map(async ({ id }) => {
      const host = await connectToHost(paths, id).catch(() => undefined);
      await host?.request('hold', {}).catch(() => undefined);
      return host;
    }),
  );
}
