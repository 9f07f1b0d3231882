import { askInstance, readCard } from '../../health/instance.js';
import { signalProcess } from '../../tools/system/signal-process.js';
import { systemInfo } from '../../tools/system/system-info.js';
import { waitFor } from '../../tools/system/wait-for.js';
import type { Core } from '../core.js';
import type { DesktopFeature } from './desktop.js';
import type { JobsFeature } from './jobs.js';

export function addSystem(core: Core, jobs: JobsFeature, desktop: DesktopFeature): void {
  const { PORT, ADMIN_PORT, home } = core.settings;
  async function ownPorts(): Promise<(number | undefined)[]> {
    const [card, instance] = await Promise.all([readCard(home), askInstance(home, 'status')]);
    return [PORT, ADMIN_PORT, card?.port, instance?.tunnel?.statusPort];
  }

  core.toolbox.add(
    waitFor({
      ownPorts,
      waitForWindow: (wait, call) => desktop.waitForWindow(wait, call),
    }),
    systemInfo(core.redactor),
    signalProcess(() => jobs.hostPids()),
  );
}
