import type { Frame, Locator } from 'playwright-core';
import { Failure } from '../../lib/failure.js';
import { poll } from '../../lib/poll.js';
import { readyFrames } from './frames.js';
import { outlineOf, takeOutline } from './seeing/outline.js';
import type { Tab } from './tab.js';

const MAX_CANDIDATES = 8;
const LISTING_TIME_MS = 3000;

export interface Target {
  ref?: string | undefined;
  role?: string | undefined;
  name?: string | undefined;
  label?: string | undefined;
  text?: string | undefined;
  css?: string | undefined;
}

export function namesElement({ ref, role, name, label, text, css }: Target): boolean {
  return [ref, role, name, label, text, css].some(Boolean);
}

/**
 * Refuses a reference unless its element is still what the model saw. Pages reuse elements for
 * other content, and a frame that reloads numbers its elements from the start again.
 */
export async function requireCurrent(tab: Tab, refs: string[], deadline: number): Promise<void> {
  if (refs.length === 0) return;
  const { elements } = await takeOutline(tab, deadline);
  for (const ref of refs) {
    const seen = tab.lastOutline?.elements.get(ref);
    if (seen === undefined || seen !== elements.get(ref)) throw staleReference(ref);
  }
}

/** The one element that a target means, in any frame. It waits for one to appear. */
export async function locate(
  tab: Tab,
  target: Target,
  deadline: number,
  { hiddenToo = false } = {},
): Promise<Locator> {
  const matches = await poll(() => findMatches(tab, target, hiddenToo), {
    until: ({ count }) => count > 0,
    deadline: target.ref ? 0 : deadline,
  });
  const [element] = matches.first;
  if (matches.count === 0 || !element) {
    if (target.ref) throw staleReference(target.ref);
    throw new Failure('not_found', 'No visible element matches. Look at the page, and use a ref.');
  }
  if (matches.count === 1) return element;

  const candidates: string[] = [];
  for (const candidate of matches.first) {
    const { lines } = await outlineOf(tab, candidate, performance.now() + LISTING_TIME_MS);
    candidates.push(lines[0] ?? '- (hidden)');
  }
  const advice = `${matches.count} elements match. Use the ref of one, or be more exact.`;
  throw new Failure('ambiguous', [advice, ...candidates].join('\n'));
}

/** Exact wording wins; only without it does a part of a name or text count. */
export async function findMatches(
  tab: Tab,
  target: Target,
  hiddenToo = false,
): Promise<{ count: number; first: Locator[] }> {
  if (target.ref) {
    const element = tab.page.getByRef(target.ref);
    // A reference into a frame that has gone is an error to Playwright.
    return { count: await element.count().catch(() => 0), first: [element] };
  }
  let count = 0;
  const first: Locator[] = [];
  for (const exact of [true, false]) {
    for (const frame of await readyFrames(tab.page)) {
      const all = locatorIn(frame, target, exact);
      const matching = hiddenToo ? all : all.filter({ visible: true });
      const found = await matching.count().catch((error: unknown) => {
        if (frame.isDetached()) return 0;
        throw error;
      });
      count += found;
      const wanted = Math.min(found, MAX_CANDIDATES - first.length);
      first.push(...Array.from({ length: wanted }, (_unused, index) => matching.nth(index)));
    }
    if (count > 0) break;
  }
  return { count, first };
}

/** Everything that the target says must hold. */
function locatorIn(frame: Frame, target: Target, exact: boolean): Locator {
  const { role, name, label, text, css } = target;
  const conditions: Locator[] = [];
  if (css) conditions.push(frame.locator(`css=${css}`));
  if (role) conditions.push(frame.getByRole(role.toLowerCase() as 'button', { name, exact }));
  else if (name)
    conditions.push(frame.getByLabel(name, { exact }).or(frame.getByText(name, { exact })));
  if (label) {
    conditions.push(
      frame.getByLabel(label, { exact }).or(frame.getByPlaceholder(label, { exact })),
    );
  }
  if (conditions.length === 0) return frame.getByText(text ?? '', { exact });
  return conditions.reduce((all, next) => all.and(next)).filter({ hasText: text });
}

function staleReference(ref: string): Failure {
  return new Failure(
    'stale_ref',
    `The element of ref ${ref} has gone or changed. Use a ref from the latest outline.`,
  );
}
