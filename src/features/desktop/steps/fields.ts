import { Failure } from '../../../lib/failure.js';
import { readSelection } from '../clipboard.js';
import { findItem, focusOf, type WindowSnapshot, pollInCall } from '../../../desktop/desktop.js';
import { has, type Item } from '../../../desktop/outline.js';
import { press, requireEnabled } from './press.js';
import { secureField } from './risks.js';
import { type WindowSession, EFFECT_MS } from './window-session.js';
import type { StepOf } from './schema.js';

type Entry = StepOf<'fill'>['fields'][number];

const SWITCHES = new Set(['check_box', 'radio_button', 'switch']);
const NUMBERS = new Set(['slider', 'spin_button']);

/** Checks every field before it writes any. */
export async function fill(session: WindowSession, entries: Entry[]): Promise<void> {
  const snapshot = await session.lookUnblocked();
  for (const entry of entries) checkEntry(findItem(snapshot, entry.ref), entry.text);
  if (process.platform === 'win32') {
    for (const { ref } of entries) await focusField(session, ref);
  }
  for (const [index, entry] of entries.entries()) {
    await setValue(session, entry).catch((error: unknown) => {
      if (error instanceof Failure && index > 0)
        error.message += ` The ${index} fields before it were set.`;
      throw error;
    });
  }
}

/** Moves the focus to the element, if one is named, and refuses if a password field has it. */
export async function focusField(
  session: WindowSession,
  ref: string | undefined,
): Promise<WindowSnapshot> {
  const snapshot = await moveFocus(session, ref);
  await refuseSecureFocus(session, snapshot);
  return snapshot;
}

export async function moveFocus(
  session: WindowSession,
  ref: string | undefined,
): Promise<WindowSnapshot> {
  const before = await session.lookUnblocked();
  if (ref && has(findItem(before, ref), 'secure')) throw secureField();
  if (!before.window.active) await session.bringForward();
  const hasFocus = (snapshot: WindowSnapshot): boolean =>
    ref
      ? has(findItem(snapshot, ref), 'focused')
      : focusOf(snapshot) !== undefined || !snapshot.window.hasTree;
  if (before.window.active && (!ref || hasFocus(before))) return before;
  if (ref) await session.use(findItem(before, ref), { do: 'action', name: 'focus' });
  const snapshot = await session.lookUntil(hasFocus);
  if (!ref || hasFocus(snapshot)) return snapshot;
  throw new Failure(
    'not_focused',
    `The element ${ref} did not take the focus, so nothing was typed.`,
  );
}

export async function refuseSecureFocus(
  session: WindowSession,
  snapshot: WindowSnapshot,
): Promise<void> {
  if (has(focusOf(snapshot), 'secure') || (await session.desktop.driver.isFocusSecure()))
    throw secureField();
  if (snapshot.window.hasTree && !snapshot.complete && !focusOf(snapshot)) {
    throw new Failure('not_focused', 'The window is too large to find its focus in. Give a ref.');
  }
}

/** Apps change line endings as they take text. */
export function sameLines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function notTaken(ref: string): Failure {
  return new Failure(
    'not_taken',
    `The element ${ref} does not hold the text afterwards: the app changed or rejected it. Look at it before trying again.`,
  );
}

function checkEntry(item: Item, text: string): void {
  if (has(item, 'secure')) throw secureField();
  requireEnabled(item);
  const invalid = (need: string): Failure =>
    new Failure('invalid_arguments', `The ${item.role} ${item.ref} ${need}.`);
  if (SWITCHES.has(item.role)) {
    if (!/^(true|false)$/i.test(text)) throw invalid('takes "true" or "false"');
  } else if (NUMBERS.has(item.role)) {
    if (!text.trim() || !Number.isFinite(Number(text))) throw invalid('takes a number');
  } else if (!has(item, 'editable') && !item.actions.includes('set_value')) {
    throw invalid('cannot be written. Press it instead');
  }
}

async function setValue(session: WindowSession, { ref, text }: Entry): Promise<void> {
  const item = findItem(await session.lookUnblocked(), ref);
  checkEntry(item, text);
  if (holds(item, text)) return;
  if (SWITCHES.has(item.role)) await press(session, { action: 'press', ref });
  else await session.use(item, { do: 'set', text });
  const isSet = (snapshot: WindowSnapshot): boolean => holds(findItem(snapshot, ref), text);
  if (!isSet(await session.lookUntil(isSet))) throw notTaken(ref);
}

function holds(item: Item, text: string): boolean {
  if (SWITCHES.has(item.role)) return has(item, 'checked') === /^true$/i.test(text);
  if (NUMBERS.has(item.role)) return Number(item.value) === Number(text);
  return sameLines(item.value ?? '') === sameLines(text);
}

/** Selects the first occurrence of the text, or everything. */
export async function selectText(
  session: WindowSession,
  { ref, text }: StepOf<'select_text'>,
): Promise<void> {
  const item = findItem(await focusField(session, ref), ref);
  const whole = item.value ?? '';
  const wanted = text ?? whole;
  const start = whole.indexOf(wanted);
  if (start < 0) throw new Failure('not_found', `The element ${ref} does not hold that text.`);
  if (!wanted) return;
  session.desktop.selections.set(session.windowId, true);
  if (process.platform !== 'linux')
    return session.use(item, { do: 'select', start, end: start + wanted.length });

  // GTK can only change a selection that exists, and reports success either way.
  await session.bringForward();
  await session.sendKey('a', ['Ctrl']);
  await requireSelected(session, whole);
  // Linux counts characters, not UTF-16 units.
  const countTo = (index: number): number => Array.from(whole.slice(0, index)).length;
  await session.use(item, {
    do: 'select',
    start: countTo(start),
    end: countTo(start + wanted.length),
  });
  await requireSelected(session, wanted);
}

async function requireSelected(session: WindowSession, text: string): Promise<void> {
  if ((await pollInCall(session.call, EFFECT_MS, readSelection, (seen) => seen === text)) === text)
    return;
  throw new Failure(
    'not_taken',
    'The app did not select that text, and may have selected all of it. Use set_value.',
  );
}
