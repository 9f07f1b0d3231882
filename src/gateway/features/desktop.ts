import type { Call } from '../../calls/tool.js';
import type { Reply } from '../../calls/reply.js';
import { Failure } from '../../platform/failure.js';
import type { Core } from '../core.js';

export interface WindowWait {
  /** A `window_id`, or part of a title in any letter case. */
  window: string;
  /** Text that the window must show. With `gone`, the text must go instead of the window. */
  text?: string;
  gone?: boolean;
  /** When to give up, in `performance.now()` time. It looks at least once. */
  until: number;
}

export interface WindowWaitResult {
  met: boolean;
  /** The matching window, if there is one: `window_id`, `app` and `title`. */
  facts: Reply['facts'];
}

export interface DesktopFeature {
  /** Waits by itself; do not poll it. The calling tool must require `mcp:screen`. */
  waitForWindow(wait: WindowWait, call: Call): Promise<WindowWaitResult>;
}

export function addDesktop(_core: Core): DesktopFeature {
  return {
    waitForWindow: () =>
      Promise.reject(new Failure('unsupported', 'This build has no desktop tools.')),
  };
}
