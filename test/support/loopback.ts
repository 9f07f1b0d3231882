import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onCleanUp } from './cleanup.js';

const handedOut = new Set<number>();

/** Below the range that the system hands to outgoing connections, so it stays free over a restart. */
export async function freePort(): Promise<number> {
  const port = randomInt(11_000, 32_000);
  if (handedOut.has(port)) return freePort();
  handedOut.add(port);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch {
    return freePort();
  }
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** An HTTP server on loopback that lasts until the test file ends. */
export async function serveOnLoopback(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, url: `http://127.0.0.1:${port}` };
}
