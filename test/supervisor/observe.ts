import type { Limits } from '../../src/config/limits.js';
import { Supervisor } from '../../src/supervisor/supervisor.js';
import { onCleanUp } from '../support/cleanup.js';
import type { Site } from '../support/site.js';

const BRISK = { watchEveryMs: 50, probeEveryMs: 100, firstRetryMs: 50, longestRetryMs: 200 };

export function answers(url: string) {
  return fetch(`${url}/healthz`, { signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** A real supervisor inside the test's process, where it can be given a brisk pace. */
export async function superviseBriskly(site: Site, pace: Partial<Limits> = {}) {
  const said: string[] = [];
  const supervisor = new Supervisor({
    environment: site.env,
    show: (message) => said.push(message),
    onAddress: (address) => said.push(address),
    onFatal: (error) => said.push(`fatal: ${(error as Error).message}`),
    limits: { ...site.settings.limits, ...BRISK, ...pace },
  });
  onCleanUp(() => supervisor.close());
  await supervisor.start();
  return { supervisor, said: () => said.join('\n'), status: () => supervisor.status() };
}
