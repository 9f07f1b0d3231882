import { connect } from 'node:net';
import type { Wiring } from '../../src/lib/public-network.js';

/** Passes the address guard. Nothing is sent to it: the stub dials loopback instead. */
export const PUBLIC_ADDRESS = '93.184.215.14';

/** Resolves only the given names, and sends every permitted connection to a loopback port. */
export function stubNetwork(names: Record<string, string[]>, loopbackPort: number) {
  const dialled: string[] = [];
  const wiring: Wiring = {
    resolve: async (hostname) => names[hostname] ?? [],
    connect: (options, callback) => {
      dialled.push(options.hostname);
      const socket = connect(loopbackPort, '127.0.0.1', () => callback(null, socket));
      socket.once('error', (error) => callback(error, null));
    },
  };
  return { wiring, dialled };
}
