import { LRUCache } from 'lru-cache';
import type { Call, Caller } from '../calls/tool.js';
import { type Facts, Failure } from '../lib/failure.js';
import { type Settings } from '../config/settings.js';
import { AppRules } from './app-rules.js';
import type { Memo } from './changes.js';
import type { AppWindow, Driver } from './driver.js';
import type { Frame } from './geometry.js';
import { flatten, has, type Item } from './outline.js';
import { Scene } from './scene.js';
import { Turns } from './turns.js';

/** One window and what is in it. */
export interface WindowSnapshot {
  scene: Scene;
  window: AppWindow;
  items: Item[];
  /** False if the window holds more than `items`. */
  complete: boolean;
}

/** What is kept of a screenshot: where things were, but not the picture. */
export interface Shot {
  frame: Frame;
  scene: Scene;
  takenAt: number;
}

/** The driver, the policy, and what each caller has last seen. */
export class Desktop {
  readonly turns = new Turns();
  /** By `viewerOf` and window. */
  readonly looks = new LRUCache<string, Memo>({ max: 30 });
  /** By `viewerOf`. */
  readonly shots = new LRUCache<string, Shot>({ max: 30 });
  /** Windows in which an earlier step may have selected text. */
  readonly selections = new LRUCache<string, true>({ max: 100 });

  private readonly ownAddresses: string[];

  constructor(
    readonly driver: Driver,
    { PORT, ADMIN_PORT, issuer }: Settings,
  ) {
    this.ownAddresses = [`:${PORT}`, `:${ADMIN_PORT}`, new URL(issuer).host];
  }

  async scene(call: Pick<Call, 'policy'>): Promise<Scene> {
    const survey = await this.driver.survey();
    if (survey.locked) {
      throw new Failure('screen_locked', 'The screen is locked. Ask the owner to unlock it.');
    }
    return new Scene(survey, new AppRules(call.policy.rules.desktop, this.ownAddresses));
  }

  async read(scene: Scene, window: AppWindow): Promise<WindowSnapshot> {
    const { nodes, complete } = await this.driver.readTree(window.id);
    const items = flatten(window.id, nodes);
    // A browser may have gone to another page since the survey.
    const pages = items.filter(({ role }) => role === 'web_area').map(({ name }) => name);
    if (pages.length > 0) scene.rules.require({ ...window, pages }, 'see');
    return { scene, window, items, complete };
  }
}

export function viewerOf({ grant, conversation }: Caller): string {
  return `${grant.id} ${conversation ?? ''}`;
}

export function lookKey(caller: Caller, windowId: string): string {
  return `${viewerOf(caller)} ${windowId}`;
}

export function focusOf({ items }: WindowSnapshot): Item | undefined {
  return items.findLast((item) => has(item, 'focused'));
}

export function openMenuOf({ items }: WindowSnapshot): Item | undefined {
  const isMenu = ({ role, children }: Item): boolean =>
    (role === 'menu' || role === 'menu_item') && children.length > 0;
  return items.find(isMenu);
}

/** What stands between the caller and the window's own controls. */
export function snapshotFacts(snapshot: WindowSnapshot): Facts {
  const sheet = snapshot.items.find(({ role, depth }) => role === 'dialog' && depth === 0);
  return {
    focus: focusOf(snapshot)?.ref,
    dialog:
      snapshot.scene.dialogOver(snapshot.window)?.id ??
      (snapshot.window.dialog ? undefined : sheet?.ref),
    menu: openMenuOf(snapshot)?.ref,
    complete: snapshot.complete ? undefined : 'no',
  };
}

export function findItem({ items }: WindowSnapshot, ref: string): Item {
  const [item, twin] = items.filter((candidate) => candidate.ref === ref);
  if (item && !twin) return item;
  throw new Failure(
    'stale_ref',
    `The element ${ref} has changed or gone, or is in another window. Look again with desktop_observe.`,
  );
}
