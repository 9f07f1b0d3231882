import type { Display, Layer } from '../driver.js';
import { intersection, type Rect } from '../geometry.js';
import type { XConnection } from './x11-connection.js';

const VIEWABLE = 2;
const INPUT_ONLY = 2;
const BAD_WINDOW = 3;
const BAD_DRAWABLE = 9;
const SHELL_WINDOW_TYPES = ['DESKTOP', 'DOCK', 'NOTIFICATION'].map(
  (type) => `_NET_WM_WINDOW_TYPE_${type}`,
);

export async function readDisplays(x: XConnection, scale: number): Promise<Display[]> {
  const monitors: Rect[] = await x.monitors().catch(() => []);
  if (monitors.length === 0) monitors.push(await outline(x, x.root));
  const [left = 0, top = 0, width = 0, height = 0] = await x.numbers(x.root, '_NET_WORKAREA');
  return monitors.map((monitor) => {
    const workArea = intersection(monitor, { x: left, y: top, width, height }) ?? monitor;
    return { ...shrink(monitor, scale), scale, workArea: shrink(workArea, scale) };
  });
}

export async function readLayers(x: XConnection, scale: number): Promise<Layer[]> {
  const [{ children }, managed, [active]] = await Promise.all([
    x.request('QueryTree', x.root),
    x.numbers(x.root, '_NET_CLIENT_LIST'),
    x.numbers(x.root, '_NET_ACTIVE_WINDOW'),
  ]);
  const shellTypes = await Promise.all(SHELL_WINDOW_TYPES.map((name) => x.atom(name)));

  async function describe(frame: number): Promise<Layer[]> {
    const { mapState, klass } = await x.request('GetWindowAttributes', frame);
    const client = await findClient(x, frame, managed);
    if (klass === INPUT_ONLY || (!client && mapState !== VIEWABLE)) return [];
    const window = client ?? frame;
    const [bounds, classes, title, oldTitle, [pid = 0], types, shadow] = await Promise.all([
      outline(x, frame),
      x.text(window, 'WM_CLASS'),
      x.text(window, '_NET_WM_NAME'),
      x.text(window, 'WM_NAME'),
      x.numbers(window, '_NET_WM_PID'),
      x.numbers(window, '_NET_WM_WINDOW_TYPE'),
      x.numbers(window, '_GTK_FRAME_EXTENTS'),
    ]);
    const isWindow = client !== undefined && !types.some((type) => shellTypes.includes(type));
    return [
      {
        id: String(window),
        pid,
        names: classes.split('\0').filter(Boolean),
        title: title || oldTitle,
        bounds: shrink(withoutShadow(bounds, shadow), scale),
        kind: isWindow ? 'window' : 'overlay',
        state: mapState === VIEWABLE ? 'shown' : 'minimized',
        active: window === active,
      },
    ];
  }

  const layers = children.toReversed().map((frame) => describe(frame).catch(skipIfClosed));
  return (await Promise.all(layers)).flat();
}

/** A window manager wraps an app's window in a frame, sometimes two deep. */
async function findClient(
  x: XConnection,
  window: number,
  managed: number[],
  depth = 2,
): Promise<number | undefined> {
  if (managed.includes(window)) return window;
  if (depth === 0) return undefined;
  const { children } = await x.request('QueryTree', window);
  const direct = children.find((child) => managed.includes(child));
  if (direct) return direct;
  const deeper = children.map((child) => findClient(x, child, managed, depth - 1).catch(() => 0));
  return (await Promise.all(deeper)).find(Boolean);
}

function skipIfClosed(error: unknown): Layer[] {
  const code = (error as { error?: number }).error;
  if (code === BAD_WINDOW || code === BAD_DRAWABLE) return [];
  throw error;
}

async function outline(x: XConnection, window: number): Promise<Rect> {
  const { xPos, yPos, width, height, borderWidth } = await x.request('GetGeometry', window);
  return { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
}

function withoutShadow(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[]): Rect {
  return {
    x: rect.x + left,
    y: rect.y + top,
    width: rect.width - left - right,
    height: rect.height - top - bottom,
  };
}

function shrink({ x, y, width, height }: Rect, scale: number): Rect {
  const logical = (pixels: number): number => Math.floor(pixels / scale);
  return { x: logical(x), y: logical(y), width: logical(width), height: logical(height) };
}
