import { readCard } from '../../health/instance.js';
import { signalProcess } from '../../tools/system/signal-process.js';
import { systemInfo } from '../../tools/system/system-info.js';
import { waitFor } from '../../tools/system/wait-for.js';
import type { Core } from '../core.js';
import type { DesktopFeature } from './desktop.js';
import type { JobsFeature } from './jobs.js';

export function addSystem(core: Core, jobs: JobsFeature, desktop: DesktopFeature): void {
  const { PORT, ADMIN_PORT, home } = core.settings;
  core.toolbox.add(
    waitFor({
      ownPorts: async () => [PORT, ADMIN_PORT, (await readCard(home))?.port ?? PORT],
      waitForWindow: (wait, call) => desktop.waitForWindow(wait, call),
    }),
    systemInfo(core.redactor),
    signalProcess(() => jobs.hostPids()),
  );
}
