import { LRUCache } from 'lru-cache';
import type { Call, Caller } from '../calls/tool.js';
import { type Facts, Failure } from '../lib/failure.js';
import { SECOND } from '../lib/durations.js';
import { poll } from '../lib/poll.js';
import type { Settings } from '../config/settings.js';
import { AppRules } from './app-rules.js';
import type { AppWindow, Driver } from './driver.js';
import type { Frame } from './geometry.js';
import { flatten, has, type Item, type TreeDigest } from './outline.js';
import { Scene } from './scene.js';
import { InputLock } from './input-lock.js';

/** One window and what is in it. */
export interface WindowSnapshot {
  scene: Scene;
  window: AppWindow;
  items: Item[];
  /** False if the window holds more than `items`. */
  complete: boolean;
}

/** What is kept of a screenshot: where things were, but not the picture. */
export interface ScreenshotInfo {
  frame: Frame;
  scene: Scene;
  takenAt: number;
}

/** The driver, the policy, and what each caller has last seen. */
export class Desktop {
  readonly inputLock = new InputLock();
  /** By `viewerOf` and window. */
  readonly lastTrees = new LRUCache<string, TreeDigest>({ max: 30 });
  /** By `viewerOf`. */
  readonly screenshots = new LRUCache<string, ScreenshotInfo>({ max: 30 });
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

export function treeKey(caller: Caller, windowId: string): string {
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

/** The focus, and any dialog or menu that blocks the window's controls. */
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

/** Kept back from the deadline for one last look and the reply. */
const RESERVE_MS = 4 * SECOND;

export function timeLeft(call: Call): number {
  return call.deadline - RESERVE_MS - performance.now();
}

/** Polls for `waitMs`, or for as long as the call has left. */
export function pollInCall<Result>(
  call: Call,
  waitMs: number,
  probe: () => Promise<Result>,
  until: (result: Result) => boolean,
): Promise<Result> {
  const deadline = performance.now() + Math.min(waitMs, timeLeft(call));
  return poll(probe, { until, deadline, intervalMs: 30, maxIntervalMs: 400 });
}
