import { constants } from 'node:os';
import { spawn } from 'node-pty';
import { isAlive } from '../../os/process-table.js';
import { draw, openEmulator, textOf } from '../emulator.js';
import { type Screen, TERMINAL_SIZE } from '../protocol.js';
import type { Exit, StartProgram } from './program.js';
import { readTerminal } from './terminal-output.js';

const MAX_UNDRAWN_BYTES = 256 * 1024;
const ARROW_KEY = new RegExp(String.raw`\x1b\[([A-DHF])`, 'g');

export const startProgram: StartProgram = async ({ argv, cwd, env }, onOutput) => {
  const [program = '', ...args] = argv;
  const terminal = spawn(program, args, { ...TERMINAL_SIZE, cwd, env });
  const emulator = openEmulator(0);
  // Programs ask the terminal where its cursor is, and wait for the answer.
  emulator.onData((answer) => terminal.write(answer));

  let undrawn = 0;
  // An ended program is never paused: node-pty discards what a paused terminal holds as it closes.
  const mustPause = (): boolean => undrawn > MAX_UNDRAWN_BYTES && isAlive(terminal.pid);
  readTerminal(terminal, (bytes) => {
    onOutput(bytes);
    undrawn += bytes.length;
    if (mustPause()) terminal.pause();
    emulator.write(bytes, () => {
      undrawn -= bytes.length;
      if (!mustPause()) terminal.resume();
    });
  });

  const exited = new Promise<Exit>((resolve) => {
    terminal.onExit(({ exitCode, signal }) =>
      resolve(signal ? { signal: nameOfSignal(signal) } : { exitCode }),
    );
  });

  function write(text: string): void {
    // A keyboard sends Enter as a carriage return, and arrows in the program's cursor mode.
    const keys = text.replace(/\r?\n/g, '\r');
    const { applicationCursorKeysMode } = emulator.modes;
    terminal.write(applicationCursorKeysMode ? keys.replace(ARROW_KEY, '\x1bO$1') : keys);
  }

  async function screen(): Promise<Screen> {
    await draw(emulator, '');
    const { active } = emulator.buffer;
    return { text: textOf(active), isFullScreen: active.type === 'alternate' };
  }

  return { pid: terminal.pid, exited, drained: exited, write, screen };
};

function nameOfSignal(signal: number): string {
  const named = Object.entries(constants.signals).find(([, number]) => number === signal);
  return named?.[0] ?? String(signal);
}
