import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { locateHome } from '../../config/home.js';
import type { Settings } from '../../config/settings.js';
import { builtFile } from '../../lib/install.js';
import { launchAgent } from './launchd.js';
import type { Manager } from './manager.js';
import { systemdUnit } from './systemd.js';
import { scheduledTask } from './task-scheduler.js';

/** Homebrew's links, which outlast the versioned folder that Node reports as its own. */
const STABLE_NODE_PATHS = ['/opt/homebrew/bin/node', '/usr/local/bin/node'];

export function serviceCommand({ home, envFile }: Settings): string[] {
  const isThisNode = (path: string): boolean =>
    existsSync(path) && realpathSync(path) === process.execPath;
  const node = STABLE_NODE_PATHS.find(isThisNode) ?? process.execPath;
  return [node, builtFile('supervisor/service/main.js'), home.root, envFile];
}

export function managerFor(settings: Settings, platform: NodeJS.Platform): Manager {
  const homeRoot = settings.home.root;
  // Each home has a service of its own, and on Windows all users share one list of tasks.
  const isPlain = platform !== 'win32' && homeRoot === locateHome(undefined).root;
  const digest = createHash('sha256').update(homeRoot).digest('hex').slice(0, 8);
  const name = isPlain ? 'gatehouse' : `gatehouse-${digest}`;
  const service = { name, homeRoot, command: serviceCommand(settings) };
  if (platform === 'win32') return scheduledTask(service);
  return platform === 'darwin' ? launchAgent(service) : systemdUnit(service);
}
