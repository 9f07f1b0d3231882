import { setTimeout as sleep } from 'node:timers/promises';
import { createSite, type Site, type SiteOptions } from './site.js';

export type TestGateway = Awaited<ReturnType<typeof startGateway>>;

/** Starts `gatehouse serve` as a process of its own, and waits until it answers. */
async function serve(site: Site) {
  const child = site.cli(['serve']);
  const isReady = () =>
    fetch(`${site.url}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (child.exitCode !== null) throw new Error(`serve failed: ${String((await child).stderr)}`);
    await sleep(50);
  }
  return { child };
}

/** A site with the built gateway running in it. */
export async function startGateway(options: SiteOptions = {}) {
  const site = await createSite(options);
  let { child } = await serve(site);

  async function kill(signal: NodeJS.Signals = 'SIGKILL') {
    child.kill(signal);
    return await child;
  }

  async function start() {
    ({ child } = await serve(site));
  }

  async function restart(signal?: NodeJS.Signals) {
    await kill(signal);
    await start();
  }

  return { ...site, pid: () => child.pid, kill, start, restart };
}
