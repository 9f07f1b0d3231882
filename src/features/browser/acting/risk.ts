import type { Locator } from 'playwright-core';
import { isRiskyLabel } from '../../../policy/risky-labels.js';
import { pressedLabels } from '../in-page.js';
import { readyFrames } from '../frames.js';
import type { Tab } from '../tab.js';
import { timeUntil } from '../timeouts.js';
import { type BrowserStep, keyOf } from './steps.js';

const ENTER = /(^|\+)(Enter|NumpadEnter|\n|\r)$/;
const SPACE = /(^|\+)(Space| )$/;
/** Mail and chat sites send on these, with no control to read a label from. */
const SEND_SHORTCUT = /(Control|Meta)\w*\+.*Enter$/;

/** Why the owner should be asked before this step, as a sentence. */
export async function riskOf(
  tab: Tab,
  step: BrowserStep,
  element: Locator | undefined,
  deadline: number,
): Promise<string | undefined> {
  const place = `on ${URL.parse(tab.page.url())?.host} in your own browser`;
  if (step.action === 'press' && SEND_SHORTCUT.test(keyOf(step))) {
    return `It presses a shortcut that often sends, ${place}.`;
  }
  const isAnswer = step.action === 'dialog';
  const question = step.accept === false ? [] : [tab.dialog?.message() ?? ''];
  const labels = isAnswer ? question : await labelsPressedBy(tab, step, element, deadline);
  const label = labels.find(isRiskyLabel);
  if (label === undefined) return undefined;
  return `It ${isAnswer ? 'confirms' : 'presses'} ${JSON.stringify(tab.show(label, 100))} ${place}.`;
}

/** The element that has the keyboard, in whichever frame. */
export async function focusedElement(tab: Tab): Promise<Locator | undefined> {
  for (const frame of await readyFrames(tab.page)) {
    const focused = frame.locator(':focus:not(iframe)');
    if ((await focused.count()) > 0) return focused.last();
  }
  return undefined;
}

async function labelsPressedBy(
  tab: Tab,
  step: BrowserStep,
  element: Locator | undefined,
  deadline: number,
): Promise<string[]> {
  const { action, text = '' } = step;
  const byEnter =
    action === 'press' ? ENTER.test(keyOf(step)) : action === 'type' && /[\r\n]/.test(text);
  const bySpace =
    action === 'press' ? SPACE.test(keyOf(step)) : action === 'type' && text.includes(' ');
  const byMouse = ['click', 'download', 'upload'].includes(action);
  const pressed =
    byEnter || bySpace ? (element ?? (await focusedElement(tab))) : byMouse && element;
  return pressed ? pressed.evaluate(pressedLabels, byEnter, { timeout: timeUntil(deadline) }) : [];
}
