import { SECOND } from '../../../lib/durations.js';
import { Failure } from '../../../lib/failure.js';
import {
  findItem,
  focusOf,
  openMenuOf,
  type WindowSnapshot,
  pollInCall,
} from '../../../desktop/desktop.js';
import { captionOf, has, type Item, quote } from '../../../desktop/outline.js';
import { clickItem } from './pointer.js';
import { riskOfLabel, riskOfPressing, secureField } from './risks.js';
import { EFFECT_MS, WindowSession } from './window-session.js';
import type { StepOf } from './schema.js';

const PRESSING_ACTIONS = ['press', 'toggle', 'select', 'expand'];
const HARMLESS_ACTIONS = ['focus', 'scroll_into_view'];
const OPENS_DIALOG = /(\.\.\.|…)$/;

export async function press(session: WindowSession, { ref }: StepOf<'press'>): Promise<void> {
  const snapshot = await session.lookUnblocked();
  await pressItem(session, snapshot, findItem(snapshot, ref));
}

export async function perform(
  session: WindowSession,
  { ref, text: name }: StepOf<'perform'>,
): Promise<void> {
  const snapshot = await session.lookUnblocked();
  const item = findItem(snapshot, ref);
  if (name === 'press') return pressItem(session, snapshot, item);
  if (!HARMLESS_ACTIONS.includes(name)) {
    if (has(item, 'secure')) throw secureField();
    requireEnabled(item);
    if (!item.actions.includes(name)) {
      const offered = [...new Set([...item.actions, ...HARMLESS_ACTIONS])].join(', ');
      throw new Failure('unsupported', `The element offers only: ${offered}.`);
    }
    await session.askAbout(
      [riskOfPressing(snapshot, item), riskOfLabel(name.replaceAll('_', ' '))],
      snapshot,
    );
  }
  await session.use(item, { do: 'action', name });
}

/** Presses a button of the dialog over the window, or else of the window itself. */
export async function pressButton(
  session: WindowSession,
  { text }: StepOf<'button'>,
): Promise<void> {
  async function look(): Promise<WindowSnapshot> {
    const scene = await session.scene();
    const window = scene.window(session.windowId, 'act');
    return session.desktop.read(
      scene,
      scene.window((scene.dialogOver(window) ?? window).id, 'act'),
    );
  }
  const buttonsOf = ({ items }: WindowSnapshot): Item[] =>
    items.filter(({ role }) => role === 'button');
  const isReady = (snapshot: WindowSnapshot): boolean =>
    named(buttonsOf(snapshot), text).some((button) => !has(button, 'disabled'));
  const snapshot = await pollInCall(session.call, EFFECT_MS, look, isReady);
  const button = theOneNamed(buttonsOf(snapshot), text);
  await pressItem(
    new WindowSession(session.desktop, session.call, snapshot.window.id, session.runner),
    snapshot,
    button,
  );
}

export async function chooseMenu(session: WindowSession, { path }: StepOf<'menu'>): Promise<void> {
  let snapshot = await session.lookUnblocked();
  if (!snapshot.scene.lacks('input')) await session.bringForward();
  let opened: Item | undefined;
  try {
    for (const [index, label] of path.entries()) {
      const choices = (current: WindowSnapshot): Item[] => menuChoices(current, opened);
      snapshot = await session.lookUntil(
        (current) => named(choices(current), label).length > 0,
        2 * SECOND,
      );
      const item = theOneNamed(choices(snapshot), label);
      const isOpenAlready = index < path.length - 1 && item.children.length > 0;
      if (!isOpenAlready) await pressItem(session, snapshot, item);
      opened = item;
    }
  } catch (error) {
    // An open menu would hold on to the owner's keyboard and pointer.
    if (opened) await closeMenus(session, path.length).catch(() => undefined);
    throw error;
  }
}

async function closeMenus(session: WindowSession, depth: number): Promise<void> {
  for (let left = depth; left > 0 && openMenuOf(await session.look()); left--)
    await session.sendKey('Escape');
}

/** Windows shows an open menu beside its item in the tree; the others, inside it. */
function menuChoices({ items }: WindowSnapshot, opened: Item | undefined): Item[] {
  const choices = items.filter((item) => item.role === 'menu_item' || isInMenu(item));
  if (!opened) return choices;
  const ownerOf = ({ parent }: Item): Item | undefined =>
    parent?.role === 'menu' ? parent.parent : parent;
  const inside = choices.filter((item) => ownerOf(item)?.ref === opened.ref);
  if (inside.length > 0) return inside;
  return choices.filter((item) => item.parent?.role === 'menu' && item.ref !== opened.ref);
}

function isInMenu({ parent, role }: Item): boolean {
  return role !== 'menu' && (parent?.role === 'menu' || parent?.role === 'menu_item');
}

async function pressItem(
  session: WindowSession,
  snapshot: WindowSnapshot,
  item: Item,
): Promise<void> {
  requireEnabled(item);
  if (/^paste\b/i.test(item.name) && has(focusOf(snapshot), 'secure')) throw secureField();
  await session.askAbout([riskOfPressing(snapshot, item)], snapshot);
  if (await pressByKeyboard(session, snapshot, item)) return;
  const name = PRESSING_ACTIONS.find((action) => item.actions.includes(action));
  await (name ? session.use(item, { do: 'action', name }) : clickItem(session, item));
}

/**
 * A GTK 3 app that opens a dialog from an accessibility action answers nothing until that dialog
 * closes. So on Linux, whatever may open one is pressed with the keyboard. False if it was not.
 */
async function pressByKeyboard(
  session: WindowSession,
  snapshot: WindowSnapshot,
  item: Item,
): Promise<boolean> {
  if (process.platform !== 'linux' || snapshot.scene.lacks('input')) return false;
  const isMenuEntry = isInMenu(item) && !has(item, 'submenu');
  if (!isMenuEntry && !(item.role === 'button' && OPENS_DIALOG.test(item.name))) return false;

  await session.bringForward();
  if (isMenuEntry) await moveHighlight(session, snapshot, item);
  else await session.use(item, { do: 'action', name: 'focus' });
  const isChosen = (current: WindowSnapshot): boolean =>
    has(findItem(current, item.ref), isMenuEntry ? 'selected' : 'focused');
  if (!isChosen(await session.lookUntil(isChosen, 2 * SECOND))) return false;
  await session.sendKey(isMenuEntry ? 'Enter' : 'Space');
  return true;
}

async function moveHighlight(
  session: WindowSession,
  { items }: WindowSnapshot,
  item: Item,
): Promise<void> {
  const entries = items.filter((entry) => entry.parent === item.parent && !has(entry, 'disabled'));
  const distance = entries.indexOf(item) - entries.findIndex((entry) => has(entry, 'selected'));
  for (let moved = 0; moved < Math.abs(distance); moved++)
    await session.sendKey(distance > 0 ? 'ArrowDown' : 'ArrowUp');
}

export function requireEnabled(item: Item): void {
  if (has(item, 'disabled')) throw new Failure('disabled', `The element ${item.ref} is disabled.`);
}

function named(items: Item[], label: string): Item[] {
  const plain = (text: string): string =>
    text.replace(/\t.*/, '').trim().replace(OPENS_DIALOG, '').replaceAll('’', "'").toLowerCase();
  return items.filter((item) => plain(captionOf(item)) === plain(label));
}

function theOneNamed(items: Item[], label: string): Item {
  const [item, twin] = named(items, label);
  if (twin)
    throw new Failure('ambiguous', `Several are named ${quote(label)}. Press one by its ref.`);
  if (item) return item;
  const choices = items.map(captionOf).filter(Boolean).slice(0, 50).map(quote).join(', ');
  throw new Failure(
    'not_found',
    `Nothing there is named ${quote(label)}.\nThere is: ${choices || 'nothing'}.`,
  );
}
