import { printable } from './text.js';

/** Prints lines. Control characters are shown as escapes, so client text cannot drive the terminal. */
export function print(...lines: string[]): void {
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

export function printError(message: string): void {
  process.stderr.write(`${message.split('\n').map(printable).join('\n')}\n`);
}

/** One line of JSON. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Rows in aligned columns. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (column: number): number =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_cell, column) => widthOf(column));
  for (const row of cells) {
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
  }
}

/** Local time, as `2026-01-31 14:05:09`. */
export function formatTime(time: number): string {
  return new Date(time).toLocaleString('sv-SE');
}

/** Ignores a closed pipe, as after `| head`, which must not crash a revocation or an update halfway. */
export function outliveReader(): void {
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    printError(`The output could not be written: ${error.message}`);
    process.exitCode = 1;
  });
}

/** Exits when the output pipe closes, since `--follow` would otherwise run forever. */
export function exitWithReader(): void {
  process.stdout.once('error', () => process.exit());
}
