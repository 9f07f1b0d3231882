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
/** Matches cursor-up and backspace. Only the emulator can tell what text they overwrite. */
const OVERWRITE = new RegExp(String.raw`${ESC}\[\d*[AF]|[\b]`);
const CURSOR_CODE = new RegExp(String.raw`^${ESC}\[\d*[A-GJK]$`);
/** The emulator takes over a kilobyte for each line, so it gets this many at a time. */
const BLOCK_OF_LINES = /(?:[^\n]*\n|[^\n]+$){1,10000}/g;
const RESET = '\x1bc';
const CLEAR_SCREEN = '\x1b[2J\x1b[H';
const CLEAR_HISTORY = '\x1b[3J';
const MAX_ESCAPE_BYTES = 256;

/** Output without its control codes. Of a progress line that restarts, the last state stays. */
export function plainText(output: string): string {
  const text = output.replace(LINE_RESTART, '\r').replace(ESCAPE, '');
  const lines = text.split('\n').map((line) => line.split('\r').findLast(Boolean) ?? '');
  return lines.join('\n').replace(/[^\P{Cc}\t\n]/gu, '');
}

/** Piped output as text. The emulator is loaded only for output that overwrites earlier text. */
export async function pipedText(output: string): Promise<string> {
  if (!OVERWRITE.test(output)) return plainText(output);
  // Other codes, as in a binary file, could make the emulator hide the text that follows them.
  const drawable = output
    .replace(ESCAPE, (code) => (CURSOR_CODE.test(code) ? code : ''))
    .replace(new RegExp(String.raw`${ESC}(?!\[\d*[A-GJK])|[^\P{Cc}\t\n\r\b${ESC}]`, 'gu'), '');
  let text = '';
  for (const block of drawable.match(BLOCK_OF_LINES) ?? []) {
    text += OVERWRITE.test(block)
      ? await terminalText(block.replaceAll('\n', '\r\n'))
      : plainText(block);
  }
  return text;
}

/** A terminal's output as it would look. Text that a program cleared from the screen is kept. */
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
