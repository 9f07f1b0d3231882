import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'vitest';
import { startGateway } from '../support/gateway.js';
import { expectFigure } from './measure.js';

const CALLS = 400;

/** Appends a numbered line every 20 ms, and prints how many once its input ends. */
const APPENDER = `
  let count = 0;
  const append = () => fs.appendFileSync(process.argv[1], 'other ' + count++ + '\\n');
  const timer = setInterval(append, 20);
  process.stdin.resume().on('end', () => (clearInterval(timer), console.log(count)));`;

const gateway = await startGateway();
const { call } = await gateway.connect();

/** Every other edit makes the file shorter, which is the one write that can lose a line. */
const headOf = (number: number) => `<${number}${number % 2 ? ' and some more' : ''}>`;

test.each([
  ['write_file', (n: number) => ({ mode: 'append', content: `mine ${n}\n` })],
  ['edit_file', (n: number) => ({ edits: [{ old_text: headOf(n), new_text: headOf(n + 1) }] })],
])('%s while another program appends', async (tool, inputOf) => {
  gateway.write({ [tool]: `${headOf(0)}\n` });
  const path = join(gateway.workspace, tool);
  const appender = spawn(process.execPath, ['-e', APPENDER, path]);
  let stale = 0;
  try {
    for (let made = 0; made < CALLS;) {
      const reply = await call(tool, { path, ...inputOf(made) });
      if (reply.facts.error === 'stale') stale += 1;
      else if (reply.isError) throw new Error(reply.text);
      else made += 1;
    }
  } finally {
    appender.stdin.end();
  }
  const written = Number(await text(appender.stdout));
  const lines = readFileSync(path, 'utf8');
  const lost = written - new Set(lines.match(/^other \d+$/gm)).size;
  const basis = `of ${written}, in ${CALLS} changes and ${stale} more calls refused as stale`;
  expectFigure(`${tool}: lines of the other program lost`, lost, '', { atMost: 0 }, basis);
});
