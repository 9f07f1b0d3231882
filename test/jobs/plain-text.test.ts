import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JobOutput } from '../../src/jobs/job-output.js';
import { pipedText, terminalText } from '../../src/jobs/plain-text.js';
import { temporaryFolder } from '../support/cleanup.js';

test.each([
  ['a\r\nb\r\r\n\tc', 'a\nb\n\tc'],
  ['10%\r50%\r100%\r', '100%'],
  ['\x1b[1;31merror\x1b[0m\x1b(B', 'error'],
  ['\x1b]0;title\x07\x1b]8;;http://a\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['start\na 1\nb 1\n\x1b[2A\x1b[2Ka 2\nb 2', 'start\na 2\nb 2'],
  ['spin |\b/\bdone\x07\0', 'spin done'],
  ['one\x1b[2K\x1b[1Gtwo', 'two'],
  ['\x1b]unfinished\nkept', '\nkept'],
  ['a\bb\x1b[?1049h\x0e\x90\x1bPbinary\nkept\n', 'b\nkept\n'],
])('%j reads as %j', async (output, text) => {
  expect(await pipedText(output)).toBe(text);
});

test('a terminal line that wrapped is one line again', async () => {
  const line = 'word '.repeat(100).trim();
  expect(await terminalText(`${line}\r\nabc\x1b[2DX`)).toBe(`${line}\naXc`);
});

test.each(['\x1b[H\x1b[2J\x1b[3J', '\x1bc'])('what %j clears stays in the log', async (clear) => {
  expect(await terminalText(`error\r\n${clear}watching`)).toBe('error\nwatching');
});

test.each('bSTLMIZ'.split(''))('the code %s is ignored past a count of 200', async (code) => {
  expect(await terminalText(`a\x1b[201${code}\x1b[999999999${code}b\x1b[2b`)).toBe('abbb');
});

test('pages of any size, over segments cut anywhere, add up to the text', async () => {
  const piece = fc.constantFrom('a', 'é', '文', '😀', '\n', '\x1b[31m', '\x1b[0m');
  const sizes = [fc.integer({ min: 8, max: 40 }), fc.integer({ min: 1, max: 50 })] as const;
  const property = fc.asyncProperty(
    fc.array(piece, { size: 'medium' }),
    ...sizes,
    async (pieces, pageBytes, segmentBytes) => {
      const bytes = Buffer.from(pieces.join(''));
      const folder = temporaryFolder();
      for (let start = 0; start < bytes.length; start += segmentBytes) {
        writeFileSync(join(folder, `${start}.log`), bytes.subarray(start, start + segmentBytes));
      }
      const output = new JobOutput(folder, { input: 'none', status: 'exited' });
      let text = '';
      for (let offset = 0; offset < bytes.length;) {
        const page = await output.page(offset, pageBytes);
        text += page.text;
        offset = page.nextOffset;
      }
      expect(text).toBe(pieces.filter((part) => !part.startsWith('\x1b')).join(''));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
