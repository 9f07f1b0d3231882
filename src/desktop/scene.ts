import { formatFacts } from '../lib/reply.js';
import { type Facts, Failure } from '../lib/failure.js';
import { shorten } from '../lib/text.js';
import type { AppRules, Use } from './app-rules.js';
import type { AppWindow, Layer, Permission, DesktopState } from './driver.js';
import { contains, formatRect, type Point, type Rect, subtract } from './geometry.js';

/** The desktop at one moment, filtered by the app policy. */
export class Scene {
  constructor(
    readonly survey: DesktopState,
    readonly rules: AppRules,
  ) {}

  get windows(): AppWindow[] {
    return this.survey.windows.filter((window) => this.rules.permits(window, 'see'));
  }

  lacks(name: Permission['name']): string | undefined {
    return this.survey.permissions.find((permission) => permission.name === name)?.problem;
  }

  requirePermission(name: Permission['name']): void {
    const problem = this.lacks(name);
    if (problem) throw new Failure('permission_missing', problem, { permission: name });
  }

  /** Undefined once the window has closed. */
  find(windowId: string, use: Use): AppWindow | undefined {
    const window = this.survey.windows.find(({ id }) => id === windowId);
    if (window) this.rules.require(window, use);
    return window;
  }

  window(windowId: string, use: Use): AppWindow {
    const window = this.find(windowId, use);
    if (window) return window;
    throw new Failure('no_window', 'There is no such window now. See desktop_windows.');
  }

  windowsOf(pid: number): AppWindow[] {
    // A window that names no process cannot be said to belong with another.
    return this.windows.filter((window) => window.pid === pid && pid !== 0);
  }

  /** The app's topmost dialog, if it lies over this window. */
  dialogOver(window: AppWindow): AppWindow | undefined {
    const height = ({ layerId, active }: AppWindow): number =>
      layerId ? -this.survey.layers.findIndex(({ id }) => id === layerId) : Number(active);
    const isOver = (other: AppWindow): boolean =>
      height(other) > height(window) || (other.modal && !window.dialog);
    return this.windowsOf(window.pid)
      .filter((other) => other.dialog && !other.minimized && isOver(other))
      .sort((left, right) => height(right) - height(left))[0];
  }

  /** Whether a click here would reach the window, or one of its menus. */
  reaches(window: AppWindow, point: Point): boolean {
    const top = this.shownLayers().find(({ bounds }) => contains(bounds, point));
    return top !== undefined && belongsTo(top, window) && !this.isDenied(top);
  }

  /** The layers of other windows that are stacked above this one. */
  layersOver(window: AppWindow): Layer[] {
    const layers = this.shownLayers();
    const index = layers.findIndex(({ id }) => id === window.layerId);
    return layers.slice(0, Math.max(index, 0)).filter((layer) => !belongsTo(layer, window));
  }

  /** Where denied apps show. Only an ordinary window is trusted to hide what is behind it. */
  deniedAreas(): Rect[] {
    const covers: Rect[] = [];
    const areas: Rect[] = [];
    for (const layer of this.shownLayers()) {
      if (this.isDenied(layer)) areas.push(...covers.reduce(withoutCover, [layer.bounds]));
      else if (layer.kind === 'window') covers.push(layer.bounds);
    }
    return areas;
  }

  private isDenied(layer: Layer): boolean {
    // An app may be listed under a name that only its accessibility tree tells.
    const window = this.survey.windows.find((candidate) => belongsTo(layer, candidate));
    const names = [...layer.names, ...(window?.names ?? [])];
    const views = [{ names, title: layer.title }];
    if (layer.kind === 'window' && window) views.push({ ...window, names });
    return views.some((view) => !this.rules.permits(view, 'see'));
  }

  private shownLayers(): Layer[] {
    return this.survey.layers.filter(({ state }) => state === 'shown');
  }
}

function withoutCover(pieces: Rect[], cover: Rect): Rect[] {
  return pieces.flatMap((piece) => subtract(piece, cover));
}

function belongsTo(layer: Layer, window: AppWindow): boolean {
  const isOwnMenu = layer.kind === 'overlay' && layer.pid === window.pid && layer.pid !== 0;
  return layer.id === window.layerId || isOwnMenu;
}

export function windowFacts({ id, names, title }: AppWindow): Facts {
  return { window_id: id, app: names[0], title: shorten(title, 200) };
}

export function describeWindow(window: AppWindow): string {
  const flag = (isSet: boolean): string | undefined => (isSet ? 'yes' : undefined);
  return formatFacts({
    ...windowFacts(window),
    pid: window.pid || undefined,
    bounds: window.bounds && formatRect(window.bounds),
    active: flag(window.active),
    minimized: flag(window.minimized),
    dialog: flag(window.dialog),
    tree: window.hasTree ? undefined : 'no',
  });
}
