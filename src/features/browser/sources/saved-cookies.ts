import { readFile } from 'node:fs/promises';
import type { BrowserContext, Cookie } from 'playwright-core';
import { writePrivateFile } from '../../../os/private-files.js';

/** Chromium drops session cookies when it closes, and its last 30 seconds of cookies in a crash. */
export class SavedCookies {
  private written?: string;

  constructor(private readonly path: string) {}

  async save(context: BrowserContext): Promise<void> {
    const text = JSON.stringify(await context.cookies());
    if (text !== this.written) writePrivateFile(this.path, text);
    this.written = text;
  }

  /** A missing or damaged copy, or a cookie that is refused, costs a sign-in and nothing more. */
  async restore(context: BrowserContext): Promise<void> {
    this.written = undefined;
    const cookies = await readFile(this.path, 'utf8')
      .then((text) => [...(JSON.parse(text) as Cookie[])])
      .catch(() => []);
    await Promise.allSettled(cookies.map((cookie) => context.addCookies([cookie])));
  }
}
