import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { spawn } from 'node-pty';
import { expect, test } from 'vitest';
import { builtFile } from '../../src/lib/install.js';
import { launchChromium } from '../support/chromium.js';
import { writeProgram } from '../support/desktop.js';
import { startInProcess } from '../support/in-process.js';
import { lacks } from '../support/needs.js';

test.skipIf(process.platform !== 'linux' || lacks('chromium'))(
  'the browser is signed in without the link passing through its arguments',
  async () => {
    const site = await startInProcess();
    const record = join(site.root, 'arguments');
    writeProgram(site.root, 'browser', `echo "$@" > ${record}.new; mv ${record}.new ${record}`);
    const env = { ...site.env, BROWSER: join(site.root, 'browser') };
    spawn(process.execPath, [builtFile('main.js'), 'dashboard'], { env, cwd: site.root });
    await expect.poll(() => existsSync(record)).toBe(true);

    const file = readFileSync(record, 'utf8').trim();
    expect(file).toBe(join(site.home, 'open-dashboard.html'));
    expect(statSync(file).mode & 0o077).toBe(0);
    const page = await (await launchChromium()).newPage();
    await page.goto(pathToFileURL(file).href);
    await expect
      .poll(() =>
        page
          .locator('body')
          .innerText()
          .catch(() => ''),
      )
      .toContain('Overview');
  },
);
