import { setTimeout as sleep } from 'node:timers/promises';
import { createSite, SESSION_VARIABLE, type Site, type SiteOptions } from './site.js';

export type TestGateway = Awaited<ReturnType<typeof startOwnProcess>>;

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

async function startOwnProcess(options: SiteOptions) {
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

function needsOwnProcess(): never {
  throw new Error('This gateway runs inside the test. Use startGateway({ ownProcess: true }).');
}

let isHomeTaken = false;

/**
 * A site with a gateway running in it. The first of a test file runs in the test's process, whose
 * HOME becomes the site's. A later one needs another HOME, so it is a `gatehouse serve` process,
 * as is one whose `env` holds more than settings. Ask for `ownProcess` to kill or measure it, or
 * for commands that look for a running instance.
 */
export async function startGateway(
  options: SiteOptions & { ownProcess?: boolean } = {},
): Promise<TestGateway> {
  const hasOnlySettings = Object.keys(options.env ?? {}).every((name) =>
    name.startsWith('GATEHOUSE_'),
  );
  const canShare = process.env.TEST_GATEWAYS_IN_PROCESS && hasOnlySettings && !isHomeTaken;
  if (options.ownProcess || !canShare) return startOwnProcess(options);
  isHomeTaken = true;
  const site = await createSite(options);
  for (const name of Object.keys(process.env)) {
    if (SESSION_VARIABLE.test(name)) delete process.env[name];
  }
  Object.assign(process.env, { HOME: site.user, USERPROFILE: site.user });
  const { serveInProcess } = await import('./in-process.js');
  await serveInProcess(site);
  const [pid, kill, start, restart] = Array(4).fill(needsOwnProcess);
  return { ...site, pid, kill, start, restart };
}
