import { readSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { IPty } from 'node-pty';

/** Far more than a terminal buffers, so that a child that keeps printing cannot hold the host. */
const MAX_FINAL_READS = 256;

/**
 * Hands over every byte that a terminal prints. On Linux and macOS node-pty closes the terminal
 * while an ended program's last lines are still in it, so this reads them just before. It relies
 * on two private fields, which is one reason why node-pty is pinned.
 */
export function readTerminal(terminal: IPty, onBytes: (bytes: Buffer) => void): void {
  if (process.platform === 'win32') {
    terminal.onData((text) => onBytes(Buffer.from(text)));
    return;
  }
  const { _socket: socket, fd } = terminal as unknown as { _socket: Socket; fd: number };
  // Latin-1 passes bytes through, where a UTF-8 decoder would hold back part of a character.
  socket.setEncoding('latin1');
  terminal.onData((text) => onBytes(Buffer.from(text, 'latin1')));

  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    if (!socket.destroyed) {
      // This emits what a paused stream is holding.
      socket.read();
      readRest(fd, onBytes);
    }
    return destroy(error);
  };
}

function readRest(descriptor: number, onBytes: (bytes: Buffer) => void): void {
  try {
    for (let reads = 0; reads < MAX_FINAL_READS; reads++) {
      const bytes = Buffer.alloc(4096);
      const length = readSync(descriptor, bytes);
      if (length === 0) return;
      onBytes(bytes.subarray(0, length));
    }
  } catch {
    // An empty terminal answers EIO or EAGAIN.
  }
}
