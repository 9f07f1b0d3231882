import type { Frame, Page } from 'playwright-core';
import { touchDocument } from './in-page.js';

const woken = new WeakSet<Frame>();

/**
 * Every frame of a page, ready to run scripts in. A lazy or still loading frame has no script context
 * until its parent looks into it, and Playwright would wait for one for ever.
 */
export async function readyFrames(page: Page): Promise<Frame[]> {
  const empty = page.frames().filter((frame) => frame.url() === '' && !woken.has(frame));
  await Promise.allSettled(empty.map(wake));
  return page.frames();
}

async function wake(frame: Frame): Promise<void> {
  const element = await frame.frameElement();
  // For a sandboxed frame this throws, but only once the context has been made.
  await element.evaluate(touchDocument).catch(() => undefined);
  woken.add(frame);
  await element.dispose();
}
