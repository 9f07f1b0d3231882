// These functions work with no gateway running, and never start a job host.
import type { Home } from '../config/home.js';
import { errorCode, Failure } from '../lib/failure.js';
import { MarkedTree } from '../os/process-tree.js';
import { connectToHost, type HostConnection, HostLost } from './host-connection.js';
import { JobPaths } from './paths.js';
import { markerOf } from './protocol.js';

/** Stops every job and job host, and returns the number of jobs that were running. */
export function stopAllJobs(home: Pick<Home, 'root'>): Promise<number> {
  return sumOverHosts(home, async (host) => {
    const stopped = await host.request('shutDown', {});
    await host.closed;
    return stopped;
  });
}

/** Stops the jobs of these grants, and returns the number that were running. */
export function stopJobsOfGrants(home: Pick<Home, 'root'>, grantIds: string[]): Promise<number> {
  return sumOverHosts(home, (host) => host.request('stop', { grantIds }));
}

/** Suspends or resumes every job, as `isPaused` says, and returns the number running. */
export async function matchJobsToPause(
  home: Pick<Home, 'root'>,
  isPaused: () => boolean,
): Promise<number> {
  for (;;) {
    const wanted = isPaused();
    const count = await sumOverHosts(home, (host) => pauseHost(host, wanted));
    // Another process may have changed the pause meanwhile, and reached the hosts first.
    if (isPaused() === wanted) return count;
  }
}

async function pauseHost(host: HostConnection, isPaused: boolean): Promise<number> {
  try {
    return await host.request('pause', { isPaused });
  } catch (error) {
    if (errorCode(error) !== 'old_host') throw error;
  }
  if (process.platform === 'win32') {
    if (!isPaused) return 0;
    throw new Failure(
      'old_host',
      'Calls are paused, but jobs that began before the update cannot be suspended. Stop them on the dashboard.',
    );
  }
  // A host from before an update cannot suspend its jobs, so that is done from here.
  const jobs = new Set<string>();
  const tree = new MarkedTree((marker) => {
    if (marker.endsWith(markerOf('', host.info.id))) jobs.add(marker);
    return jobs.has(marker);
  });
  await (isPaused ? tree.suspend() : tree.resume());
  return jobs.size;
}

async function sumOverHosts(
  home: Pick<Home, 'root'>,
  ask: (host: HostConnection) => Promise<number>,
): Promise<number> {
  const paths = new JobPaths(home.root);
  async function askHost(hostId: string, isRetry = false): Promise<number> {
    const host = await connectToHost(paths, hostId);
    try {
      return host ? await ask(host) : 0;
    } catch (error) {
      // An idle host may have been exiting just then, so the request is tried once more.
      if (error instanceof HostLost && !isRetry) return await askHost(hostId, true);
      throw error;
    } finally {
      host?.close();
    }
  }
  const counts = await Promise.all(paths.allHostInfo().map(({ id }) => askHost(id)));
  return counts.reduce((sum, count) => sum + count, 0);
}
