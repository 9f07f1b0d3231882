const ESC = String.raw`\x1b`;
const BELL = String.raw`\x07`;

/** Control sequences, strings such as a window title, and short escapes (ECMA-48). */
const ESCAPE = new RegExp(
  String.raw`${ESC}(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^${BELL}${ESC}\n]*(?:${BELL}|${ESC}\\)?|[ -/]*[0-~])`,
  'g',
);
const UNFINISHED_ESCAPE = new RegExp(
  String.raw`${ESC}(?:\[[0-?]*[ -/]*|\][^${BELL}${ESC}\n]*|[ -/]*)$`,
);
const LINE_RESTART = new RegExp(String.raw`${ESC}\[(?:[01]?G|2K)`, 'g');
const CURSOR_UP = new RegExp(String.raw`${ESC}\[(\d*)[AF]`, 'g');
const RESET = '\x1bc';
const CLEAR_SCREEN = '\x1b[2J\x1b[H';
const CLEAR_HISTORY = '\x1b[3J';
const MAX_ESCAPE_BYTES = 256;

/** Piped output without its escape codes. Of a line that was redrawn, the last state stays. */
export function plainText(output: string): string {
  const lines: string[] = [];
  for (const line of output.split('\n')) {
    for (const [, count] of line.matchAll(CURSOR_UP)) lines.splice(-(Number(count) || 1));
    const states = line.replace(LINE_RESTART, '\r').replace(ESCAPE, '').split('\r');
    const last = applyBackspaces(states.findLast((state) => state !== '') ?? '');
    lines.push(last.replace(/[^\P{Cc}\t]/gu, ''));
  }
  return lines.join('\n');
}

/** A terminal's output as it would look, with what a watcher cleared away still above it. */
export async function terminalText(output: string): Promise<string> {
  const { draw, openEmulator, textOf } = await import('./emulator.js');
  const emulator = openEmulator(output.length);
  emulator.options.scrollOnEraseInDisplay = true;
  await draw(emulator, output.replaceAll(RESET, CLEAR_SCREEN).replaceAll(CLEAR_HISTORY, ''));
  const text = textOf(emulator.buffer.normal);
  emulator.dispose();
  return output.endsWith('\n') && text ? `${text}\n` : text;
}

/** How many of these bytes can be shown without splitting a character or an escape code. */
export function wholeLength(bytes: Buffer): number {
  const end = bytes.subarray(-MAX_ESCAPE_BYTES).toString('latin1');
  const unfinished =
    UNFINISHED_ESCAPE.exec(end) ??
    /(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/.exec(end);
  return bytes.length - (unfinished?.[0].length ?? 0);
}

/** How many bytes at the start belong to a character that began earlier. */
export function partialLength(bytes: Buffer): number {
  return /^[\x80-\xbf]*/.exec(bytes.toString('latin1', 0, 3))?.[0].length ?? 0;
}

function applyBackspaces(text: string): string {
  if (!text.includes('\b')) return text;
  const kept: string[] = [];
  for (const character of text) {
    if (character === '\b') kept.pop();
    else kept.push(character);
  }
  return kept.join('');
}
