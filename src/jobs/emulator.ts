import xterm, { type IBuffer, type Terminal } from '@xterm/headless';
import { TERMINAL_SIZE } from './protocol.js';

export function openEmulator(scrollback: number): Terminal {
  return new xterm.Terminal({
    ...TERMINAL_SIZE,
    scrollback,
    allowProposedApi: true,
    logLevel: 'off',
  });
}

/** Settles once the emulator has drawn this and everything before it. */
export function draw(emulator: Terminal, data: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => emulator.write(data, resolve));
}

/** What a person would read, with lines that the terminal wrapped joined again. */
export function textOf(buffer: IBuffer): string {
  let text = '';
  for (let row = 0; row < buffer.length; row++) {
    const line = buffer.getLine(row);
    if (row > 0 && !line?.isWrapped) text += '\n';
    text += line?.translateToString(true) ?? '';
  }
  return text.trimEnd();
}
