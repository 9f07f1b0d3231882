import { Refusal } from '../../../lib/failure.js';
import { isRiskyLabel } from '../../../policy/risky-labels.js';
import { focusOf, openMenuOf, type WindowSnapshot } from '../../../desktop/desktop.js';
import { captionOf, has, type Item, quote } from '../../../desktop/outline.js';
import type { Chord } from './chords.js';
import type { DesktopStep } from './schema.js';

// Each risk completes the sentence "It …".

export function riskOfLabel(label: string): string | undefined {
  return isRiskyLabel(label) ? `presses ${quote(label)}` : undefined;
}

export function riskOfPressing(snapshot: WindowSnapshot, item: Item): string | undefined {
  // Pressing a one-line field submits its form.
  return item.role === 'text_field' ? riskOfSubmitting(snapshot) : riskOfLabel(captionOf(item));
}

export function riskOfChord(snapshot: WindowSnapshot, { key, held }: Chord): string | undefined {
  const menu = openMenuOf(snapshot);
  const focus = menu
    ? snapshot.items.findLast(
        (item) => item.parent?.role.startsWith('menu') && has(item, 'selected'),
      )
    : focusOf(snapshot);
  const isText = has(focus, 'editable');
  const deletes = key === 'Delete' || (key === 'Backspace' && held.includes('Meta'));
  if (deletes) return isText ? undefined : 'presses Delete outside a text field';
  const isMnemonic = key.length === 1 && (held.includes('Alt') || menu !== undefined);
  if (isMnemonic) return riskOfSubmitting(snapshot);
  if (key !== 'Enter' && key !== 'Space') return undefined;
  if (focus && !isText && focus.actions.includes('press')) return riskOfLabel(captionOf(focus));
  return key === 'Enter' ? riskOfSubmitting(snapshot) : undefined;
}

/** Which control is a window's default cannot be read, so any risky one counts. */
function riskOfSubmitting({ items }: WindowSnapshot): string | undefined {
  const isControl = (item: Item): boolean =>
    (item.role === 'button' || item.parent?.role === 'menu' || item.parent?.role === 'menu_item') &&
    !has(item, 'disabled');
  const risky = items.filter(isControl).map(captionOf).find(isRiskyLabel);
  return risky && `presses a key that may choose ${quote(risky)}`;
}

/** The risks that show before any step has run, so that the owner is asked first. */
export function risksKnownInAdvance(
  snapshot: WindowSnapshot,
  step: DesktopStep,
): (string | undefined)[] {
  if (step.action === 'menu') return step.path.map(riskOfLabel);
  if (step.action === 'button') return [riskOfLabel(step.text)];
  if (step.action !== 'press' && step.action !== 'perform') return [];
  const item = snapshot.items.find(({ ref }) => ref === step.ref);
  const named = step.action === 'perform' ? riskOfLabel(step.text.replaceAll('_', ' ')) : undefined;
  return [item && riskOfPressing(snapshot, item), named];
}

export function secureField(): Refusal {
  return new Refusal(
    'secure_field',
    'That is a password field, which cannot be written. Ask the owner to fill it in.',
  );
}
