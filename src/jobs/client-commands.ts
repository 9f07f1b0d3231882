// These work with no gateway running, and never start a job host.
import type { Home } from '../config/home.js';
import { connectToHost, type HostConnection, HostLost } from './host-connection.js';
import { JobPlaces } from './places.js';

/** Ends every job, and the hosts with them. Gives the number of jobs that were running. */
export function stopAllJobs(home: Pick<Home, 'root'>): Promise<number> {
  return sumOverHosts(home, async (host) => {
    const stopped = await host.request('shutDown', {});
    await host.closed;
    return stopped;
  });
}

/** Ends the jobs of these grants. Gives the number that were running. */
export function stopJobsOfGrants(home: Pick<Home, 'root'>, grantIds: string[]): Promise<number> {
  return sumOverHosts(home, (host) => host.request('stop', { grantIds }));
}

async function sumOverHosts(
  home: Pick<Home, 'root'>,
  ask: (host: HostConnection) => Promise<number>,
): Promise<number> {
  const places = new JobPlaces(home.root);
  async function askHost(hostId: string, isRetry = false): Promise<number> {
    const host = await connectToHost(places, hostId);
    try {
      return host ? await ask(host) : 0;
    } catch (error) {
      // The host may have been leaving just then.
      if (error instanceof HostLost && !isRetry) return await askHost(hostId, true);
      throw error;
    } finally {
      host?.close();
    }
  }
  const counts = await Promise.all(places.cards().map(({ id }) => askHost(id)));
  return counts.reduce((sum, count) => sum + count, 0);
}
