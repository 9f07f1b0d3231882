import type { Locator, Page } from 'playwright-core';
import { readyFrames } from './frames.js';
import { valuesOf } from './in-page.js';
import { withTimeout } from './timeouts.js';

export const HIDDEN = '[hidden]';
export const PASSWORD_FIELDS = 'input[type=password i], input[autocomplete$="-password" i]';

/** Anything shorter is hidden only where it is a whole value, or it would garble every page. */
const SHORTEST_MASKED = 4;
const MAX_REMEMBERED = 200;
const FRAME_TIME_MS = 5000;

/** What has stood in password fields, so that it stays out of replies wherever it turns up. */
export class Passwords {
  private readonly values = new Set<string>();
  private spellings: string[] = [];

  remember(value: string): void {
    if (value === '' || this.values.has(value)) return;
    this.values.add(value);
    for (const oldest of [...this.values].slice(0, -MAX_REMEMBERED)) this.values.delete(oldest);
    this.spellings = [...new Set([...this.values].flatMap(spellingsOf))]
      .filter((spelling) => spelling.length >= SHORTEST_MASKED)
      .sort((left, right) => right.length - left.length);
  }

  /** Reads the page's password fields. False if a frame did not answer. */
  async collect(page: Page): Promise<boolean> {
    const reads = (await readyFrames(page)).map(async (frame) => {
      const values = await frame.locator(PASSWORD_FIELDS).evaluateAll(valuesOf);
      for (const value of values) this.remember(value);
    });
    const outcomes = await Promise.allSettled(
      reads.map((read) => withTimeout(FRAME_TIME_MS, read)),
    );
    return outcomes.every(({ status }) => status === 'fulfilled');
  }

  isOne(text: string): boolean {
    return [...this.values].some((value) => collapse(value) === collapse(text));
  }

  mask(text: string): string {
    let masked = text;
    for (const spelling of this.spellings) masked = masked.replaceAll(spelling, HIDDEN);
    return masked;
  }

  /** Fields that show a password in the clear, as after "Show password". */
  async revealedIn(page: Page): Promise<Locator[]> {
    const perFrame = (await readyFrames(page)).map(async (frame) => {
      const fields = frame.locator('input:not([type=password i])');
      const values = await fields.evaluateAll(valuesOf);
      return values.flatMap((value, index) => (this.values.has(value) ? fields.nth(index) : []));
    });
    return (await Promise.all(perFrame)).flat();
  }
}

function collapse(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

/** As typed, in an outline, in JSON and in an address. */
function spellingsOf(value: string): string[] {
  const inForm = new URLSearchParams([['', value]]).toString().slice(1);
  const inPath = encodeURIComponent(Buffer.from(value).toString());
  const inQuery = new URL(`http://host/?${inPath}`).search.slice(1);
  return [value, collapse(value), JSON.stringify(value).slice(1, -1), inForm, inPath, inQuery];
}
