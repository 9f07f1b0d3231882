import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Home } from '../../config/home.js';
import type { Settings } from '../../config/settings.js';
import { askInstance } from '../../health/instance.js';
import type { Finding, HealthCheck } from '../../health/registry.js';
import { MINUTE } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { writePrivateFile } from '../../os/private-files.js';
import { printable } from '../../lib/text.js';
import { stopInstance } from '../stop.js';
import { cancelRetries, readAttempt } from './attempt.js';
import { managerFor, serviceCommand } from './definition.js';

const REINSTALL = 'Run "gatehouse service install" again.';

export interface InstalledService {
  /** Such as "systemd user unit gatehouse.service". */
  title: string;
  file: string;
  /** False if Gatehouse was already running. That run is left alone. */
  wasStarted: boolean;
}

/** The command that was installed, kept to notice that Node or Gatehouse has moved. */
const commandFile = (home: Home): string => join(home.root, 'service.json');

/** Turns autostart on, starts Gatehouse now, and waits until the gateway is up. */
export async function installService(
  settings: Settings,
  platform: NodeJS.Platform = process.platform,
): Promise<InstalledService> {
  const { home } = settings;
  const manager = managerFor(settings, platform);
  const command = serviceCommand(settings);
  refuseControlCharacters(command);
  const wasInstalled = existsSync(manager.file);
  const wasRunning = (await askInstance(home, 'status')) !== undefined;
  writePrivateFile(commandFile(home), JSON.stringify(command));
  try {
    await manager.register();
  } catch (error) {
    if (!wasInstalled)
      for (const file of [manager.file, commandFile(home)]) rmSync(file, { force: true });
    throw error;
  }
  if (!wasRunning) {
    cancelRetries(home);
    await manager.start();
    await awaitGateway(home);
  }
  return { title: manager.title, file: manager.file, wasStarted: !wasRunning };
}

/** Stops what the service started, and keeps all data. False if there was no service. */
export async function uninstallService(
  settings: Settings,
  platform: NodeJS.Platform = process.platform,
): Promise<boolean> {
  const { home } = settings;
  const manager = managerFor(settings, platform);
  const wasInstalled = existsSync(manager.file) || (await manager.isEnabled());
  if (wasInstalled) {
    const instance = await askInstance(home, 'status');
    if (instance && instance.pid === readAttempt(home)?.pid) await stopInstance(home);
    await manager.unregister();
  }
  cancelRetries(home);
  rmSync(commandFile(home), { force: true });
  return wasInstalled;
}

export async function isServiceInstalled(
  settings: Settings,
  platform: NodeJS.Platform = process.platform,
): Promise<boolean> {
  const manager = managerFor(settings, platform);
  return existsSync(manager.file) && (await manager.isEnabled());
}

/** The check is skipped until a service has been installed. */
export function serviceCheck(
  settings: Settings,
  platform: NodeJS.Platform = process.platform,
): HealthCheck {
  return { name: 'service', run: () => examine(settings, platform) };
}

async function examine(
  settings: Settings,
  platform: NodeJS.Platform,
): Promise<Finding | undefined> {
  const { home } = settings;
  if (!existsSync(commandFile(home))) return undefined;
  const { title } = managerFor(settings, platform);
  const fault = (summary: string, fix = REINSTALL): Finding => ({ state: 'fault', summary, fix });
  if (!(await isServiceInstalled(settings, platform))) {
    return fault(`The ${title} was removed or disabled, so autostart is off.`);
  }
  const command = JSON.parse(readFileSync(commandFile(home), 'utf8')) as string[];
  const missing = command.slice(0, 2).find((path) => !existsSync(path));
  if (missing) return fault(`The ${title} runs ${missing}, which is gone.`);
  const problem = readAttempt(home)?.problem;
  if (problem && !(await askInstance(home, 'status'))) {
    return fault(
      `The service cannot start Gatehouse: ${problem.replaceAll('\n', ' ')}`,
      'Fix that. The service tries again by itself, or at once with "gatehouse service install".',
    );
  }
  if (!isDeepStrictEqual(command, serviceCommand(settings))) {
    const summary = `The ${title} uses another Node, copy of Gatehouse or .env than this command.`;
    return { state: 'warning', summary, fix: REINSTALL };
  }
  return { state: 'ok', summary: `Autostart is on (${title}).` };
}

function refuseControlCharacters(command: string[]): void {
  const invalid = command.find((path) => /\p{Cc}/u.test(path));
  if (invalid === undefined) return;
  throw new Failure('invalid_path', {
    summary: `${printable(invalid)} holds a control character.`,
    fix: 'Use another folder.',
  });
}

async function awaitGateway(home: Home): Promise<void> {
  const isUp = await poll(async () => (await askInstance(home, 'status'))?.gateway.state === 'up', {
    until: (up) => up || readAttempt(home)?.problem !== undefined,
    deadline: performance.now() + 2 * MINUTE,
    intervalMs: 200,
  });
  if (isUp) return;
  const problem = readAttempt(home)?.problem ?? 'Run "gatehouse start" to see why.';
  throw new Failure(
    'service_not_started',
    `The service is installed, but Gatehouse did not start. ${problem}`,
  );
}
