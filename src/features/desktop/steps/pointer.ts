import { SECOND } from '../../../lib/durations.js';
import { Failure, Refusal } from '../../../lib/failure.js';
import { findItem, type WindowSnapshot, viewerOf } from '../../../desktop/desktop.js';
import { centre, contains, isNear, type Point, toDesktop } from '../../../desktop/geometry.js';
import { captionOf, type Item } from '../../../desktop/outline.js';
import { riskOfLabel } from './risks.js';
import type { WindowSession } from './window-session.js';
import type { StepOf } from './schema.js';

const MAX_SCREENSHOT_AGE_MS = 10 * SECOND;

export async function point(
  session: WindowSession,
  step: StepOf<'click' | 'move' | 'drag'>,
): Promise<void> {
  const snapshot = await session.look();
  const at = toDesktopPoint(session, snapshot, step);
  if (step.action === 'move') return session.sendInput({ do: 'move', at });

  const pressed = snapshot.items.filter(
    ({ bounds, actions, children }) =>
      bounds && contains(bounds, at) && (actions.includes('press') || children.length === 0),
  );
  const to =
    step.action === 'drag' ? toDesktopPoint(session, snapshot, { x: step.to_x, y: step.to_y }) : at;
  await session.askAbout(pressed.map(riskOfClicking), snapshot);
  // Reading a large tree takes a while, in which a window may have come up.
  const scene = await session.scene();
  requireUncovered({ scene, window: scene.window(session.windowId, 'act') }, at);
  session.desktop.selections.set(session.windowId, true);
  await session.sendInput(
    step.action === 'drag'
      ? { do: 'drag', at, to }
      : { do: 'click', at, button: step.button, count: step.count },
  );
}

export async function scroll(
  session: WindowSession,
  { ref, dx, dy }: StepOf<'scroll'>,
): Promise<void> {
  if (dx === 0 && dy === 0) {
    if (!ref)
      throw new Failure('invalid_arguments', 'scroll needs dx or dy, or a ref to bring into view.');
    const item = findItem(await session.lookUnblocked(), ref);
    return session.use(item, { do: 'action', name: 'scroll_into_view' });
  }
  await session.sendInput({ do: 'scroll', at: await reach(session, ref), by: { x: dx, y: dy } });
}

/** The last resort, for an element that offers no action. */
export async function clickItem(session: WindowSession, { ref }: Item): Promise<void> {
  await session.sendInput({ do: 'click', at: await reach(session, ref), button: 'left', count: 1 });
}

/** Raises the window, and gives the middle of an element or of the window. */
async function reach(session: WindowSession, ref?: string): Promise<Point> {
  await session.bringForward();
  const snapshot = await session.lookUnblocked();
  const { bounds } = ref ? findItem(snapshot, ref) : snapshot.window;
  if (!bounds) throw new Failure('off_screen', 'The element is out of view. Scroll to it first.');
  requireUncovered(snapshot, centre(bounds));
  return centre(bounds);
}

function riskOfClicking(item: Item): string | undefined {
  return item.states.includes('editable') ? undefined : riskOfLabel(captionOf(item));
}

/** Translates a pixel of the caller's last screenshot, unless the window has moved or been covered since. */
function toDesktopPoint(session: WindowSession, snapshot: WindowSnapshot, pixel: Point): Point {
  snapshot.scene.requirePermission('input');
  const shot = session.desktop.screenshots.get(viewerOf(session.call.caller));
  if (!shot || Date.now() - shot.takenAt > MAX_SCREENSHOT_AGE_MS) {
    throw new Refusal(
      'stale_screenshot',
      `Pointer steps need a screenshot at most ${MAX_SCREENSHOT_AGE_MS / SECOND} seconds old. Take one with desktop_observe.`,
    );
  }
  const { width, height } = shot.frame;
  if (!contains({ x: 0, y: 0, width, height }, pixel))
    throw new Failure(
      'invalid_arguments',
      `The pixel is outside the ${width}×${height} screenshot.`,
    );

  const then = shot.scene.find(session.windowId, 'act');
  const { bounds } = snapshot.window;
  if (!then?.bounds || !bounds || !isNear(then.bounds, bounds, 0)) {
    throw new Refusal('window_moved', 'The window has moved since the screenshot. Take another.');
  }
  const at = toDesktop(shot.frame, { x: Math.floor(pixel.x), y: Math.floor(pixel.y) });
  requireUncovered({ scene: shot.scene, window: then }, at);
  requireUncovered(snapshot, at);
  return at;
}

function requireUncovered(
  { scene, window }: Pick<WindowSnapshot, 'scene' | 'window'>,
  at: Point,
): void {
  if (scene.reaches(window, at)) return;
  throw new Refusal(
    'window_covered',
    'That point is covered by another window, or outside this one. Focus the window and take another screenshot.',
  );
}
