import { appendFileSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSite } from '../support/site.js';

async function siteWithLogs() {
  const site = await createSite();
  const folder = site.settings.home.logs;
  mkdirSync(folder);
  let second = 0;
  function log(file: string, msg: string, fields = {}) {
    const time = new Date(++second * 1000).toISOString();
    const entry = { level: 'info', time, name: file.split('.')[0], msg, ...fields };
    appendFileSync(join(folder, file), `${JSON.stringify(entry)}\n`);
  }
  return { ...site, folder, log };
}

test('merges the last lines of all logs, across rotated files and past a torn line', async () => {
  const { cli, folder, log } = await siteWithLogs();
  log('gateway.log.1', 'one');
  log('gateway.log.1', 'two');
  log('supervisor.log', 'three');
  appendFileSync(join(folder, 'gateway.log'), '{"level":"in\n');
  log('gateway.log', 'four\u001b[2J', { err: 'Error: boom\nat here', port: 1 });

  const lines = String((await cli(['logs', '--json', '-n', '3'])).stdout).split('\n');
  expect(lines.map((line) => JSON.parse(line).msg)).toEqual(['two', 'three', 'four\u001b[2J']);
  const { stdout } = await cli(['logs', 'gateway']);
  expect(stdout).toMatch(
    /one\n.*two\n.* info +gateway +four\\u001b\[2J port=1\n +Error: boom\n +at here$/,
  );
  expect((await cli(['logs', '-n', 'many'])).exitCode).toBe(2);
});

test('--follow loses and repeats nothing over a rotation', async () => {
  const { cli, folder, log } = await siteWithLogs();
  log('gateway.log', 'one');
  let output = '';
  cli(['logs', '--follow']).stdout.on('data', (text) => (output += text));
  const messages = () => output.match(/\w+$/gm);
  await expect.poll(messages).toEqual(['one']);

  log('gateway.log', 'two');
  renameSync(join(folder, 'gateway.log'), join(folder, 'gateway.log.1'));
  log('gateway.log', 'three');
  await expect.poll(messages).toEqual(['one', 'two', 'three']);
});
