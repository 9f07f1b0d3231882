import xa11y, { type App, type Element } from '@crowecawcaw/xa11y';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../../../platform/durations.js';
import { Failure, messageOf } from '../../../platform/failure.js';
import { sha256 } from '../../../platform/secrets.js';
import type { AppWindow, Layer, Screen, Survey } from '../driver.js';
import { isNear } from '../geometry.js';
import { boundsOf } from './elements.js';
import { programNames } from './linux.js';

const PATIENCE_MS = 4 * SECOND;
/** Title bars and shadows count towards a window in one view and not in the other. */
const FRAME_TOLERANCE = 64;
const SILENT = Symbol('silent');

interface Entry {
  window: AppWindow;
  element?: Element;
  /** The app's menu bar and open pop-up menus, which lie outside its windows. */
  attached: Element[];
}

interface Accessible {
  app: App;
  element: Element;
  attached: Element[];
}

/** Joins the window system's list with the accessibility library's. */
export class WindowList {
  private entries = new Map<string, Entry>();
  private readonly aliases = new LRUCache<string, string>({ max: 1000 });
  private readonly overdue = new Set<string>();

  find(windowId: string): Entry {
    const entry = this.entries.get(windowId);
    if (!entry) throw new Failure('no_window', 'The window has closed. See desktop_windows.');
    return entry;
  }

  async survey(screen: Screen): Promise<Survey> {
    const silentPids: number[] = [];
    const apps = await this.apps(screen);
    const accessible = await Promise.all(
      apps.map(async (app) => {
        // An app may quit between being listed and being asked.
        const read = (): Promise<Element[]> => app.children().catch(() => []);
        const children = await this.patiently(`children ${app.pid}`, read);
        if (children !== SILENT) return windowsAmong(app, children);
        silentPids.push(app.pid ?? 0);
        return [];
      }),
    );
    const entries = join(accessible.flat(), screen.layers);
    for (const entry of entries) this.keepId(entry);
    this.entries = new Map(entries.map((entry) => [entry.window.id, entry]));
    return { ...screen, silentPids, windows: entries.map(({ window }) => window) };
  }

  /** A new window may be in one list a moment before it is in the other. Its first id stays. */
  private keepId({ window, element }: Entry): void {
    const early = element && earlyId(window.pid, element);
    if (
      early &&
      window.layerId &&
      this.entries.has(early) &&
      !this.entries.get(early)?.window.layerId
    )
      this.aliases.set(window.id, early);
    window.id = this.aliases.get(window.id) ?? window.id;
  }

  /** One frozen app stalls the whole list, and then the others are asked one by one. */
  private async apps({ layers, permissions }: Screen): Promise<App[]> {
    const permission = permissions.find(({ name }) => name === 'accessibility');
    if (!permission || permission.problem) return [];
    try {
      const listed = await this.patiently('list', () => xa11y.App.list());
      if (listed !== SILENT) return listed;
    } catch (error) {
      permission.problem = `The accessibility service cannot be reached. On Linux, install at-spi2-core and start Gatehouse inside the desktop session. (${messageOf(error)})`;
      return [];
    }
    const found = await Promise.all(
      [...new Set(layers.map(({ pid }) => pid))].map((pid) =>
        this.patiently(`app ${pid}`, () => xa11y.App.byPid(pid, { timeout: 0 }).catch(() => [])),
      ),
    );
    return found.flatMap((app) => (app === SILENT ? [] : app));
  }

  /** Gives up on a slow answer, and does not ask again until that answer has come. */
  private patiently<Result>(
    question: string,
    ask: () => Promise<Result>,
  ): Promise<Result | typeof SILENT> {
    if (this.overdue.has(question)) return Promise.resolve(SILENT);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.overdue.add(question);
        resolve(SILENT);
      }, PATIENCE_MS);
      void ask()
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          this.overdue.delete(question);
        });
    });
  }
}

function windowsAmong(app: App, children: Element[]): Accessible[] {
  const isAttached = ({ role, name, raw }: Element): boolean =>
    role === 'menu' || role === 'menu_bar' || (raw.atspi_role === 'window' && !name);
  const attached = children.filter(isAttached);
  return children
    .filter((element) => !isAttached(element) && (element.visible || element.minimized))
    .map((element) => ({ app, element, attached }));
}

function join(accessible: Accessible[], layers: Layer[]): Entry[] {
  const pairs = accessible
    .flatMap((found) => layers.map((layer) => ({ found, layer, score: likeness(found, layer) })))
    .filter(({ score }) => score >= 2)
    .sort((left, right) => right.score - left.score);
  const layerOf = new Map<Accessible, Layer>();
  const unmatched = new Set(layers);
  for (const { found, layer } of pairs) {
    if (!layerOf.has(found) && unmatched.delete(layer)) layerOf.set(found, layer);
  }
  const treeless = [...unmatched].filter(
    ({ kind, state }) => kind === 'window' && state !== 'hidden',
  );
  return [
    ...accessible.map((found) => accessibleEntry(found, layerOf.get(found))),
    ...treeless.map((layer) => ({ window: windowOf(layer), attached: [] })),
  ];
}

/** No one sign is enough: titles repeat, and a sandboxed app has another process id inside. */
function likeness({ app, element }: Accessible, layer: Layer): number {
  const { bounds } = element;
  if (
    element.stableId?.startsWith('hwnd:') &&
    Number(element.stableId.slice(5)) === Number(layer.id)
  )
    return Infinity;
  const signs = [
    app.pid === layer.pid,
    layer.title !== '' && element.name === layer.title,
    bounds !== null && isNear(bounds, layer.bounds, FRAME_TOLERANCE),
  ];
  // Among twins, the exact place and then the focus decide.
  const isExact = bounds !== null && isNear(bounds, layer.bounds, 0);
  const tieBreak = (isExact ? 0.5 : 0) + (element.active === layer.active ? 0.25 : 0);
  return signs.filter(Boolean).length + tieBreak;
}

function accessibleEntry({ app, element, attached }: Accessible, layer?: Layer): Entry {
  const pid = app.pid ?? 0;
  const title = element.name ?? layer?.title ?? '';
  const window: AppWindow = {
    id: layer ? windowOf(layer).id : earlyId(pid, element),
    layerId: layer?.id,
    pid,
    names: [app.name, ...(layer?.names ?? programNames(pid))].filter(Boolean),
    title,
    bounds: boundsOf(element) ?? layer?.bounds,
    active: layer?.active ?? element.active,
    minimized: element.minimized === true,
    dialog: element.role !== 'window',
    modal: element.modal,
    hasTree: true,
  };
  return { window, element, attached };
}

function windowOf({ id, pid, names, title, bounds, active, state }: Layer): AppWindow {
  return {
    id: windowId(pid, id),
    layerId: id,
    pid,
    names,
    title,
    bounds,
    active,
    minimized: state === 'minimized',
    dialog: false,
    modal: false,
    hasTree: false,
  };
}

function earlyId(pid: number, { stableId, name }: Element): string {
  return windowId(pid, stableId ?? name ?? '');
}

/** Derived rather than counted, so that it outlives a restart. */
function windowId(pid: number, nativeId: string): string {
  return `win_${Buffer.from(sha256(`${pid} ${nativeId}`), 'base64url').toString('hex', 0, 4)}`;
}
