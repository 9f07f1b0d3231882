import { Supervisor } from '../../src/supervisor/supervisor.js';
import { TIMING, type Timing } from '../../src/supervisor/timing.js';
import { onCleanUp } from '../support/cleanup.js';
import type { Site } from '../support/site.js';

export function answers(url: string) {
  return fetch(`${url}/healthz`, { signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** A real supervisor inside the test's process, where it can be given a brisk pace. */
export async function superviseBriskly(site: Site, pace: Partial<Timing> = {}) {
  const said: string[] = [];
  const supervisor = new Supervisor({
    environment: site.env,
    show: (message) => said.push(message),
    onAddress: (address) => said.push(address),
    onFatal: (error) => said.push(`fatal: ${(error as Error).message}`),
    timing: { ...TIMING, tick: 50, probeEvery: 100, firstRetry: 50, longestRetry: 200, ...pace },
  });
  onCleanUp(() => supervisor.close());
  await supervisor.start();
  return { supervisor, said: () => said.join('\n'), status: () => supervisor.status() };
}
