import { closeSync, readSync } from 'node:fs';
import koffi from 'koffi';
import type { IPty } from 'node-pty';

/** The final reads are capped, so that a child that keeps printing cannot block the host. */
const MAX_FINAL_READS = 256;
const F_DUPFD_CLOEXEC = process.platform === 'darwin' ? 67 : 1030;

/** Public members of node-pty's terminal on Linux and macOS, which its typings leave out. */
interface UnixTerminal extends IPty {
  fd: number;
  setEncoding(encoding: string): void;
}

/**
 * Delivers every byte that a terminal prints. On Linux and macOS node-pty closes its descriptor
 * while an ended program's last lines are still unread, so they are read from a duplicate.
 */
export function readTerminal(terminal: IPty, onBytes: (bytes: Buffer) => void): void {
  if (process.platform === 'win32') {
    terminal.onData((text) => onBytes(Buffer.from(text)));
    return;
  }
  const unixTerminal = terminal as UnixTerminal;
  // Latin-1 passes bytes through, where a UTF-8 decoder would hold back part of a character.
  unixTerminal.setEncoding('latin1');
  terminal.onData((text) => onBytes(Buffer.from(text, 'latin1')));

  const fcntl = koffi.load(null).func('int fcntl(int descriptor, int command, ...)');
  const duplicate = fcntl(unixTerminal.fd, F_DUPFD_CLOEXEC, 'int', 0) as number;
  terminal.onExit(() => readRestAndClose(duplicate, onBytes));
}

function readRestAndClose(descriptor: number, onBytes: (bytes: Buffer) => void): void {
  try {
    for (let reads = 0; reads < MAX_FINAL_READS; reads++) {
      const bytes = Buffer.alloc(4096);
      const length = readSync(descriptor, bytes);
      if (length === 0) break;
      onBytes(bytes.subarray(0, length));
    }
  } catch {
    // An empty terminal answers EIO or EAGAIN.
  }
  if (descriptor >= 0) closeSync(descriptor);
}
