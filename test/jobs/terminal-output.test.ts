import { expect, test } from 'vitest';
import { startProgram } from '../../src/jobs/host/terminal-program.js';
import { temporaryFolder } from '../support/cleanup.js';

test.skipIf(process.platform === 'win32').each([
  ['the reader stalls as the program ends', 'seq 1500', 400, 1500],
  ['the emulator falls behind', 'seq 200000', 0, 200_000],
])('a terminal loses no line when %s', async (_case, line, stallMs, count) => {
  const chunks: Buffer[] = [];
  const env = { PATH: process.env.PATH };
  const program = await startProgram(
    { argv: ['/bin/sh', '-c', line], cwd: temporaryFolder(), env },
    (bytes) => {
      chunks.push(bytes);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, stallMs);
    },
  );
  await program.drained;
  const expected = Array.from({ length: count }, (_, index) => `${index + 1}\r\n`).join('');
  const output = Buffer.concat(chunks).toString();
  expect([output.length, output === expected]).toEqual([expected.length, true]);
});
