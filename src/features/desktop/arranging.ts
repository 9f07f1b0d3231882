import type { Reply } from '../../lib/reply.js';
import { Failure } from '../../lib/failure.js';
import { pollInCall } from '../../desktop/desktop.js';
import { plainName } from '../../desktop/app-rules.js';
import type { AppWindow, WindowRequest } from '../../desktop/driver.js';
import {
  area,
  displayOf,
  halfOf,
  intersection,
  isNear,
  type Rect,
  type SIDES,
} from '../../desktop/geometry.js';
import { quote } from '../../desktop/outline.js';
import { describeWindow, type Scene } from '../../desktop/scene.js';
import { EFFECT_MS, type WindowSession } from './steps/window-session.js';

/** Some apps size themselves in whole rows and columns, and frames vary by a pixel. */
const TOLERANCE = 4;
/** A window manager may drop a new place while it is still restoring the window. */
const PLACING_ATTEMPTS = 3;

export type Arrangement =
  | { op: 'focus' | 'minimize' | 'maximize' | 'restore' | 'close' | 'quit' }
  | { op: 'move' | 'resize'; bounds: Partial<Rect> }
  | { op: 'tile'; side: (typeof SIDES)[number] };

interface Plan {
  requests: WindowRequest[];
  attempts?: number;
  isReached(window: AppWindow | undefined): boolean;
}

/** The id of the app's active window, or else of its first. */
export function windowOfApp(scene: Scene, app: string): string {
  const windows = scene.survey.windows.filter(({ names }) =>
    names.map(plainName).includes(plainName(app)),
  );
  if (new Set(windows.map(({ pid }) => pid)).size > 1)
    throw new Failure('ambiguous', `${quote(app)} is running several times. Give a window_id.`);
  const window = windows.find(({ active }) => active) ?? windows[0];
  if (window) return window.id;
  throw new Failure('no_window', `${quote(app)} has no window open. See desktop_windows.`);
}

export async function arrange(session: WindowSession, arrangement: Arrangement): Promise<Reply> {
  const scene = await session.scene();
  const window = scene.window(session.windowId, 'act');
  if (arrangement.op === 'quit') return quit(session, scene, window);
  const plan = planFor(scene, window, arrangement);
  const { requests, attempts = 1 } = plan;
  const isReached = (seen: Scene): boolean => plan.isReached(seen.find(window.id, 'see'));

  let after = scene;
  for (let attempt = 0; attempt < attempts; attempt++) {
    for (const request of requests) await session.desktop.driver.useWindow(window.id, request);
    after = await pollInCall(session.call, EFFECT_MS / attempts, () => session.scene(), isReached);
    if (isReached(after)) break;
  }
  const current = after.find(window.id, 'see');
  return {
    facts: {
      verified: isReached(after) ? 'yes' : 'no',
      dialog: current && after.dialogOver(current)?.id,
    },
    text: current ? describeWindow(current) : `closed window_id=${window.id}`,
  };
}

function planFor(scene: Scene, window: AppWindow, arrangement: Arrangement): Plan {
  const { bounds } = window;
  const workArea = (): Rect => {
    scene.requirePermission('input');
    const display = bounds && displayOf(bounds, scene.survey.displays);
    if (display) return display.workArea;
    throw new Failure('off_screen', 'The window is on no display. Restore or move it first.');
  };
  switch (arrangement.op) {
    case 'focus':
      return {
        requests:
          window.minimized && window.hasTree
            ? [{ do: 'restore' }, { do: 'activate' }]
            : [{ do: 'activate' }],
        isReached: (seen) => seen?.active === true,
      };
    case 'minimize':
      return { requests: [{ do: 'minimize' }], isReached: (seen) => seen?.minimized === true };
    case 'restore':
      return {
        requests: [{ do: 'restore' }],
        isReached: (seen) =>
          seen?.minimized === false && (window.minimized || !fills(seen, workArea())),
      };
    case 'maximize':
      // macOS has no maximised state.
      if (process.platform === 'darwin') return placeAt(workArea());
      return { requests: [{ do: 'maximize' }], isReached: (seen) => fills(seen, workArea()) };
    case 'tile':
      return placeAt(halfOf(workArea(), arrangement.side));
    case 'move':
    case 'resize': {
      scene.requirePermission('input');
      const target = { ...(bounds ?? workArea()), ...arrangement.bounds };
      if (displayOf(target, scene.survey.displays)) return placeAt(target);
      throw new Failure(
        'off_screen',
        'That would put the window on no display. See desktop_windows.',
      );
    }
    default:
      return { requests: [{ do: 'close' }], isReached: (seen) => seen === undefined };
  }
}

function fills(window: AppWindow | undefined, workArea: Rect): boolean {
  return area(window?.bounds && intersection(window.bounds, workArea)) > 0.98 * area(workArea);
}

function placeAt(target: Rect): Plan {
  return {
    // A maximised window ignores a new place.
    requests: [{ do: 'restore' }, { do: 'resize', to: target }, { do: 'move', to: target }],
    attempts: PLACING_ATTEMPTS,
    isReached: (seen) => seen?.bounds !== undefined && isNear(seen.bounds, target, TOLERANCE),
  };
}

/** Closes the windows rather than ending the process, so that the app can still offer to save. */
async function quit(session: WindowSession, scene: Scene, window: AppWindow): Promise<Reply> {
  const isOfApp = ({ id, pid }: AppWindow): boolean =>
    id === window.id || (pid !== 0 && pid === window.pid);
  const windows = scene.survey.windows.filter(isOfApp);
  for (const each of windows) scene.rules.require(each, 'act');
  if (process.platform === 'darwin') {
    await session.bringForward();
    await session.sendKey('q', ['Meta']);
  } else {
    for (const { id } of windows) await session.desktop.driver.useWindow(id, { do: 'close' });
  }
  const look = async (): Promise<AppWindow[]> => (await session.scene()).windows.filter(isOfApp);
  const left = await pollInCall(session.call, EFFECT_MS, look, (open) => open.length === 0);
  if (left.length === 0) return { facts: { verified: 'yes' } };
  return {
    facts: { verified: 'no' },
    text: [
      'The app is still open. It may be asking whether to save.',
      ...left.map(describeWindow),
    ].join('\n'),
  };
}
