import type { Call } from '../calls/tool.js';
import { type Facts, Failure } from '../lib/failure.js';
import { type Desktop, type WindowSnapshot, pollInCall } from './desktop.js';
import { includesText, mentions } from './outline.js';
import { windowFacts } from './scene.js';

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
  facts: Facts;
}

export function waitForWindow(
  desktop: Desktop,
  wait: WindowWait,
  call: Call,
): Promise<WindowWaitResult> {
  const look = (): Promise<WindowWaitResult> =>
    check(desktop, wait, call).catch((error: unknown) => {
      if (closedMeanwhile(error)) return { met: false, facts: {} };
      throw error;
    });
  return pollInCall(call, wait.until - performance.now(), look, ({ met }) => met);
}

export function shows({ window, items }: WindowSnapshot, text: string): boolean {
  return includesText(window.title, text) || items.some((item) => mentions(item, text));
}

/** True if the error may only mean that a window closed while it was being read. */
export function closedMeanwhile(error: unknown): boolean {
  return (
    error instanceof Failure && ['no_window', 'stale_ref', 'desktop_error'].includes(error.code)
  );
}

async function check(desktop: Desktop, wait: WindowWait, call: Call): Promise<WindowWaitResult> {
  const { text, gone = false } = wait;
  const scene = await desktop.scene(call);
  const byId = scene.find(wait.window, 'see');
  const windows = byId
    ? [byId]
    : scene.windows.filter(({ title }) => includesText(title, wait.window));
  if (text !== undefined) scene.requirePermission('accessibility');

  let isCertain = true;
  for (const window of windows) {
    const snapshot = text === undefined ? undefined : await desktop.read(scene, window);
    if (!snapshot || shows(snapshot, text ?? '')) return { met: !gone, facts: windowFacts(window) };
    isCertain &&= snapshot.complete;
  }
  // Without the window system's own list, the windows of a frozen app cannot be seen at all.
  const { layers, unresponsivePids } = scene.survey;
  if (layers.length === 0 && unresponsivePids.length > 0) isCertain = false;
  return { met: gone && isCertain, facts: windows[0] ? windowFacts(windows[0]) : {} };
}
