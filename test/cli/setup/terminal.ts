import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { spawn } from 'node-pty';
import { expect } from 'vitest';
import { builtFile } from '../../../src/lib/install.js';
import { stopInstance } from '../../../src/supervisor/stop.js';
import { onCleanUp } from '../../support/cleanup.js';
import { startEdge } from '../../support/cloudflared.js';
import { createSite, type Site } from '../../support/site.js';

export const ENTER = '\r';
export const DOWN = '\u001b[B';

/** A computer with the stand-in cloudflared installed, on which Gatehouse has never run. */
export async function createNewcomer(env: Record<string, string> = {}) {
  const edge = await startEdge();
  const site = await createSite({ env: { GATEHOUSE_CLOUDFLARED_PATH: edge.program, ...env } });
  edge.rules.origin = site.url;
  rmSync(site.home, { recursive: true });
  onCleanUp(() => stopInstance(site.settings.home));
  return { ...site, edge };
}

/** Runs `setup` in a real terminal, typing each answer once its question has appeared. */
export async function walkThrough(site: Site, answers: [question: string, keys: string][]) {
  const options = { cols: 200, rows: 50, cwd: site.root, env: site.env };
  const terminal = spawn(process.execPath, [builtFile('main.js'), 'setup'], options);
  let output = '';
  let exitCode: number | undefined;
  terminal.onData((text) => (output += text));
  terminal.onExit((end) => (exitCode = end.exitCode));
  onCleanUp(() => exitCode === undefined && terminal.kill());

  let seen = 0;
  for (const [question, keys] of answers) {
    await expect.poll(() => stripVTControlCharacters(output.slice(seen))).toContain(question);
    seen = output.length;
    terminal.write(keys);
  }
  await expect.poll(() => exitCode ?? output, { timeout: 100_000 }).toBeTypeOf('number');
  return { exitCode, screen: stripVTControlCharacters(output) };
}

/** The content and time of every file, but for those that a running gateway writes. */
export function savedFiles({ root }: Site) {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => !/gatehouse\.db|home.logs/.test(name))
    .map((name) => join(root, name))
    .filter((path) => statSync(path).isFile());
  return paths.map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'utf8')]);
}
