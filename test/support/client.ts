import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { onCleanUp } from './cleanup.js';

export type TestClient = Awaited<ReturnType<typeof connectClient>>;

/** The `key=value` pairs on a line. */
export function parseFacts(line: string): Record<string, string> {
  const pairs = [...line.matchAll(/(\w+)=("(?:[^"\\]|\\.)*"|\S+)/g)];
  return Object.fromEntries(
    pairs.map(([, key, value]) => [key, value.startsWith('"') ? JSON.parse(value) : value]),
  );
}

/** The official client, on 2026-07-28, with a token in hand. */
export async function connectClient(url: string, token: string) {
  const mcp = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode: 'auto' } });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  onCleanUp(() => mcp.close());

  /** Rejects on a 401 or 403; any other failure is a reply with `isError`. */
  async function call(name: string, input: object = {}, meta?: Record<string, unknown>) {
    const result = await mcp.callTool({ name, arguments: { ...input }, _meta: meta });
    const text = result.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('');
    const [firstLine, ...rest] = text.split('\n');
    return {
      text,
      facts: parseFacts(firstLine),
      body: rest.join('\n'),
      isError: result.isError === true,
      images: result.content.filter((part) => part.type === 'image'),
    };
  }
  return { mcp, token, call };
}

/** One 2025-style JSON-RPC request, for looking at the HTTP answer itself. */
export function postRpc(
  url: string,
  token: string | undefined,
  method: string,
  params: object = {},
) {
  return fetch(new URL('/mcp', url), {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
}
