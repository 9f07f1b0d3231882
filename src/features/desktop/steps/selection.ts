import { Failure } from '../../../lib/failure.js';
import { readSelection } from '../clipboard.js';
import { findItem } from '../../../desktop/desktop.js';
import { pollInCall } from '../../../desktop/polling.js';
import { focusField } from './fields.js';
import { EFFECT_MS, type Run } from './run.js';
import type { StepOf } from './schema.js';

/** Selects the first occurrence of the text, or everything. */
export async function selectText(run: Run, { ref, text }: StepOf<'select_text'>): Promise<void> {
  const item = findItem(await focusField(run, ref), ref);
  const whole = item.value ?? '';
  const wanted = text ?? whole;
  const start = whole.indexOf(wanted);
  if (start < 0) throw new Failure('not_found', `The element ${ref} does not hold that text.`);
  if (!wanted) return;
  run.desktop.selections.set(run.windowId, true);
  if (process.platform !== 'linux')
    return run.use(item, { do: 'select', start, end: start + wanted.length });

  // GTK can only change a selection that exists, and reports success either way.
  await run.bringForward();
  await run.sendKey('a', ['Ctrl']);
  await requireSelected(run, whole);
  // Linux counts characters, not UTF-16 units.
  const countTo = (index: number): number => Array.from(whole.slice(0, index)).length;
  await run.use(item, { do: 'select', start: countTo(start), end: countTo(start + wanted.length) });
  await requireSelected(run, wanted);
}

async function requireSelected(run: Run, text: string): Promise<void> {
  if ((await pollInCall(run.call, EFFECT_MS, readSelection, (seen) => seen === text)) === text)
    return;
  throw new Failure(
    'not_taken',
    'The app did not select that text, and may have selected all of it. Use set_value.',
  );
}
