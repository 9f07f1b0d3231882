import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  ProtocolErrorCode,
  serializeMessage,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { Failure, messageOf } from '../lib/failure.js';
import { shorten } from '../lib/text.js';
import { MAX_MCP_BODY_BYTES } from './endpoint.js';
import { gatewayFetch } from './stdio-fetch.js';

interface StdioParts {
  url: string;
  newToken: () => Promise<string>;
  warn: (message: string) => void;
}

/** Relays messages unchanged, so it serves every protocol era that the gateway does. */
export async function serveStdio({ url, newToken, warn }: StdioParts): Promise<void> {
  const client = new StdioServerTransport();
  const gateway = new StreamableHTTPClientTransport(new URL(url), {
    fetch: gatewayFetch(newToken),
  });
  const pending = new Set<Promise<void>>();

  async function relay(message: JSONRPCMessage): Promise<void> {
    try {
      refuseOversized(message);
      await gateway.send(message);
    } catch (cause) {
      const error = { code: ProtocolErrorCode.InternalError, message: messageOf(cause) };
      if (isJSONRPCRequest(message)) answer({ jsonrpc: '2.0', id: message.id, error });
      warn(error.message);
    }
  }

  gateway.onmessage = (message) => {
    // A 2025 client agrees its version once, and HTTP must then name it on every request.
    const version = 'result' in message && message.result.protocolVersion;
    if (typeof version === 'string') gateway.setProtocolVersion(version);
    answer(message);
  };
  client.onmessage = (message) => {
    const relayed = relay(message).finally(() => pending.delete(relayed));
    pending.add(relayed);
  };
  client.onerror = (error) => warn(`A message could not be read: ${shorten(error.message, 200)}`);
  const closed = new Promise<void>((resolve) => (client.onclose = resolve));

  await gateway.start();
  await client.start();
  await closed;
  await Promise.all(pending);
  await gateway.close();
  if (process.stdin.readableEnded) return;
  process.stdin.destroy();
  throw new Failure('connection_lost', 'The connection to the client broke. Restart the client.');
}

/** Writes directly, because the transport drops answers that are still due when the input ends. */
function answer(message: JSONRPCMessage): void {
  process.stdout.write(serializeMessage(message));
}

function refuseOversized(message: JSONRPCMessage): void {
  if (Buffer.byteLength(JSON.stringify(message)) <= MAX_MCP_BODY_BYTES) return;
  throw new Failure('too_large', 'A request may hold at most 8 MiB. Send it in parts.');
}
