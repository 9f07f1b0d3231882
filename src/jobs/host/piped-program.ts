import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { Socket } from 'node:net';
import { Failure } from '../../lib/failure.js';
import { openPipe } from '../../os/pipe.js';
import type { Exit, StartProgram } from './program.js';

const MAX_UNREAD_INPUT = 16 * 1024 * 1024;

/** Every job reads into this one buffer, so memory stays flat however much is printed. */
const buffer = Buffer.allocUnsafe(256 * 1024);

export const startProgram: StartProgram = async ({ argv, cwd, env, input }, onOutput) => {
  const { readEnd, writeEnd } = openPipe();
  const callback = (length: number): boolean => {
    onOutput(buffer.subarray(0, length));
    return true;
  };
  const options = { fd: readEnd, readable: true, writable: false, onread: { buffer, callback } };
  const output = new Socket(options).on('error', () => output.destroy()).resume();
  const drained = new Promise((resolve) => output.once('close', resolve));

  try {
    const [program = '', ...args] = argv;
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: [input === 'pipe' ? 'pipe' : 'ignore', writeEnd, writeEnd],
      // In its own session, the command has no terminal on which to ask for a password.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    const exited = new Promise<Exit>((resolve) => {
      child.once('exit', (code, signal) =>
        resolve({ exitCode: code ?? undefined, signal: signal ?? undefined }),
      );
    });
    await once(child, 'spawn');
    const { stdin, pid = 0 } = child;
    stdin?.on('error', () => stdin.destroy());

    const write = (text: string, close?: boolean): void => {
      if (!stdin?.writable) throw new Failure('no_input', 'The job does not take input.');
      if (stdin.writableLength > MAX_UNREAD_INPUT) {
        throw new Failure('input_full', 'The job is not reading its input. Wait, or stop it.');
      }
      // The text is written as bytes, since `writableLength` counts a string in characters.
      stdin.write(Buffer.from(text));
      if (close) stdin.end();
    };
    return { pid, exited, drained, write };
  } finally {
    closeSync(writeEnd);
  }
};
