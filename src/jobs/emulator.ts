import xterm, { type IBuffer, type Terminal } from '@xterm/headless';
import { TERMINAL_SIZE } from './protocol.js';

/** The codes that repeat a character, scroll, or add or skip lines and tabs, a given number of times. */
const COUNTED_CODES = ['b', 'S', 'T', 'L', 'M', 'I', 'Z'];
/** Larger counts are ignored, since one in the millions makes the emulator loop for minutes. */
const MAX_COUNT = 200;

export function openEmulator(scrollback: number): Terminal {
  const emulator = new xterm.Terminal({
    ...TERMINAL_SIZE,
    scrollback,
    allowProposedApi: true,
    logLevel: 'off',
  });
  for (const final of COUNTED_CODES) {
    // A handler that returns true makes the emulator skip the code.
    emulator.parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_COUNT);
  }
  return emulator;
}

/** Settles once the emulator has drawn this and everything before it. */
export function draw(emulator: Terminal, data: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => emulator.write(data, resolve));
}

/** Returns a buffer's text, with the lines that the terminal wrapped joined again. */
export function textOf(buffer: IBuffer): string {
  let text = '';
  for (let row = 0; row < buffer.length; row++) {
    const line = buffer.getLine(row);
    if (row > 0 && !line?.isWrapped) text += '\n';
    text += line?.translateToString(true) ?? '';
  }
  return text.trimEnd();
}
