import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { enableNotifications, notificationCommand, notify } from '../../src/os/notify.js';
import { temporaryFolder } from '../support/cleanup.js';

const TEXT = `-x "$(date)" <b>&' \\n`;

afterEach(() => {
  enableNotifications(false);
  vi.unstubAllEnvs();
});

test.runIf(process.platform === 'linux')('notify-send gets plain text, if enabled', async () => {
  const folder = temporaryFolder();
  vi.stubEnv('PATH', folder);
  enableNotifications(true);
  expect(await notify('Title', 'There is no notify-send yet')).toBe(false);

  const standIn = `#!/bin/sh\nprintf '%s\\n' "$@" > "$0.args"`;
  writeFileSync(join(folder, 'notify-send'), standIn, { mode: 0o755 });
  expect(await notify('Two\nlines', TEXT)).toBe(true);
  enableNotifications(false);
  expect(await notify('Unwanted', '')).toBe(false);
  expect(readFileSync(join(folder, 'notify-send.args'), 'utf8').split('\n').slice(1, 4)).toEqual([
    '--',
    'Two lines',
    `-x "$(date)" &lt;b&gt;&amp;' \\\\n`,
  ]);
});

test('on macOS and Windows the text is never part of the script', () => {
  expect(notificationCommand('darwin', 'Title', TEXT).args.slice(-3)).toEqual([
    '--',
    'Title',
    TEXT,
  ]);
  const windows = notificationCommand('win32', 'Title', TEXT);
  expect(windows.args).toEqual(notificationCommand('win32', '', '').args);
  expect(windows.env).toEqual({ TOAST_TITLE: 'Title', TOAST_BODY: TEXT });
});
