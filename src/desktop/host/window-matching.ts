import type { App, Element } from '@crowecawcaw/xa11y';
import { sha256 } from '../../lib/secrets.js';
import type { AppWindow, Layer } from '../driver.js';
import { isNear } from '../geometry.js';
import { boundsOf } from './elements.js';
import { programNames } from './linux.js';

/** Title bars and shadows count towards a window in one view and not in the other. */
const FRAME_TOLERANCE = 64;

export interface Entry {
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

export function windowsAmong(app: App, children: Element[]): Accessible[] {
  const isAttached = ({ role, name, raw }: Element): boolean =>
    role === 'menu' || role === 'menu_bar' || (raw.atspi_role === 'window' && !name);
  const attached = children.filter(isAttached);
  return children
    .filter((element) => !isAttached(element) && (element.visible || element.minimized))
    .map((element) => ({ app, element, attached }));
}

export function join(accessible: Accessible[], layers: Layer[]): Entry[] {
  const pairs = accessible
    .flatMap((found) => layers.map((layer) => ({ found, layer, score: matchScore(found, layer) })))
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
function matchScore({ app, element }: Accessible, layer: Layer): number {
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

export function earlyId(pid: number, { stableId, name }: Element): string {
  return windowId(pid, stableId ?? name ?? '');
}

/** Derived rather than counted, so that it outlives a restart. */
function windowId(pid: number, nativeId: string): string {
  return `win_${Buffer.from(sha256(`${pid} ${nativeId}`), 'base64url').toString('hex', 0, 4)}`;
}
