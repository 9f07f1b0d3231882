import { mkdirSync, readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openLog } from '../../src/journal/log.js';
import { Redactor } from '../../src/journal/redactor.js';
import { createSite } from '../support/site.js';

test('a log is rotated at 5 MB, and three older files are kept', async () => {
  const { settings } = await createSite();
  const file = join(settings.home.logs, 'gateway.log');
  const sizes = () =>
    readdirSync(settings.home.logs)
      .filter((name) => /\.log(\.\d+)?$/.test(name))
      .map((name) => statSync(join(settings.home.logs, name)).size);
  async function logLine() {
    const opened = openLog('gateway', settings, new Redactor());
    opened.log.info('A line');
    await opened.close();
  }
  await logLine();
  const [line] = sizes();
  async function fillTo(bytes: number) {
    truncateSync(file, bytes - line);
    await logLine();
  }
  const limit = 5 * 1024 * 1024;
  await fillTo(limit - 1);
  expect(sizes()).toEqual([limit - 1]);
  for (const over of [0, 1, 2, 3]) await fillTo(limit + over);
  expect(sizes()).toEqual([0, limit + 3, limit + 2, limit + 1]);
});

test('logs prints the last 50 lines, and journal the last 100 rows', async () => {
  const site = await createSite();
  const line = (n: number) =>
    `${JSON.stringify({ time: new Date(n).toISOString(), level: 'info', name: 'gateway', msg: `${n}` })}\n`;
  mkdirSync(site.settings.home.logs, { recursive: true });
  const lines = Array.from({ length: 51 }, (_, n) => line(n));
  writeFileSync(join(site.settings.home.logs, 'gateway.log'), lines.join(''));
  const { journal } = site.records();
  for (let n = 0; n < 101; n++) journal.record({ kind: 'call', tool: 'read_file' });
  journal.flush();
  const count = async (command: string) =>
    String((await site.cli([command, '--json'])).stdout).split('\n').length;
  expect(await Promise.all([count('logs'), count('journal')])).toEqual([50, 100]);
});
