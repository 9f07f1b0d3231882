import { LRUCache } from 'lru-cache';
import type { Call, Caller } from '../calls/tool.js';
import { type Facts, Failure } from '../lib/failure.js';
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

  constructor(readonly driver: Driver) {}

  async scene(call: Pick<Call, 'policy'>): Promise<Scene> {
    const survey = await this.driver.survey();
    if (survey.locked) {
      throw new Failure('screen_locked', 'The screen is locked. Ask the owner to unlock it.');
    }
    return new Scene(survey, new AppRules(call.policy.rules.desktop));
  }

  async read(scene: Scene, window: AppWindow): Promise<WindowSnapshot> {
    const { nodes, complete } = await this.driver.readTree(window.id);
    return { scene, window, items: flatten(window.id, nodes), complete };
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
