import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../platform/durations.js';
import { childEnvironment } from '../platform/environment.js';
import { Failure } from '../platform/failure.js';
import { builtFile } from '../platform/install.js';
import { createPrivateFolder } from '../platform/private-files.js';
import { newId } from '../platform/secrets.js';
import type { JobPlaces } from './places.js';

const START_TIME_MS = 20 * SECOND;
const CGROUP_FILE = '/proc/self/cgroup';

/** Starts a detached job host, and gives its id once it is listening. */
export async function startHost(
  places: JobPlaces,
  idleMs: number = MINUTE,
  cgroup: string = existsSync(CGROUP_FILE) ? readFileSync(CGROUP_FILE, 'utf8') : '',
): Promise<string> {
  const logs = join(places.homeRoot, 'logs');
  const logFile = join(logs, 'job-host.txt');
  for (const folder of [places.hosts, logs]) createPrivateFolder(folder);

  // systemd ends every process of a service, detached or not, unless it has a scope of its own.
  const ownScope = ['systemd-run', '--user', '--scope', '--collect', '--quiet'];
  const prefixes = /\.service$/m.test(cgroup) ? [ownScope, []] : [[]];
  for (const prefix of prefixes) {
    const id = newId('host');
    const node = [process.execPath, '--max-semi-space-size=1'];
    const host = [builtFile('jobs/host/main.js'), places.homeRoot, id, String(idleMs)];
    const isReady = (): boolean => places.card(id) !== undefined;
    if (await launch([...prefix, ...node, ...host], places.hosts, logFile, isReady)) return id;
  }
  throw new Failure(
    'host_failed',
    `The job host did not start. The owner can see why in ${logFile}.`,
  );
}

async function launch(
  [program = '', ...args]: string[],
  cwd: string,
  logFile: string,
  isReady: () => boolean,
): Promise<boolean> {
  const log = openSync(logFile, 'a', 0o600);
  const child = spawn(program, args, {
    cwd,
    env: childEnvironment(),
    stdio: ['ignore', log, log],
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  child.unref();
  let hasFailed = false;
  for (const event of ['error', 'exit']) child.once(event, () => (hasFailed = true));

  const deadline = performance.now() + START_TIME_MS;
  while (!hasFailed && performance.now() < deadline) {
    if (isReady()) return true;
    await sleep(10);
  }
  child.kill('SIGKILL');
  return false;
}
