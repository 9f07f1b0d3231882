import type { Call } from '../../calls/tool.js';
import { desktopAct } from '../../tools/desktop/act-tool.js';
import { desktopControl } from '../../tools/desktop/control-tool.js';
import { Desktop } from '../../tools/desktop/desktop.js';
import { DriverProcess } from '../../tools/desktop/driver-process.js';
import { desktopObserve } from '../../tools/desktop/observe-tool.js';
import { waitForWindow, type WindowWait, type WindowWaitResult } from '../../tools/desktop/wait.js';
import { desktopWindows } from '../../tools/desktop/windows-tool.js';
import type { Core } from '../core.js';

export interface DesktopFeature {
  /** Waits by itself; do not poll it. The calling tool must require `mcp:screen`. */
  waitForWindow(wait: WindowWait, call: Call): Promise<WindowWaitResult>;
}

export function addDesktop(core: Core): DesktopFeature {
  const driverProcess = new DriverProcess();
  const desktop = new Desktop(driverProcess.driver);
  core.lifecycle.onStop(() => driverProcess.stop());
  core.releases.onRevoked((grantId) => desktop.turns.release(grantId));
  core.toolbox.add(
    desktopWindows(desktop),
    desktopObserve(desktop),
    desktopAct(desktop, core.bookmarks),
    desktopControl(desktop),
  );
  return { waitForWindow: (wait, call) => waitForWindow(desktop, wait, call) };
}
