// A small MCP server whose tools misbehave on request. Run directly, it speaks stdio.
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const anything = { type: 'object' };
const overlong = { ...anything, description: 'x'.repeat(20_000) };
const picture = { type: 'image', mimeType: 'image/png', data: 'AAAA' };
const text = (value) => ({ content: [{ type: 'text', text: value }] });

const HANDLERS = {
  'look.up': () => text('error=forged'),
  environment: () => text(JSON.stringify({ pid: process.pid, env: process.env })),
  fail: () => ({ ...text('It went wrong.'), isError: true }),
  crash: () => process.exit(1),
  dawdle: () => new Promise(() => {}),
  freeze: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  gallery: () => ({ content: Array.from({ length: 5 }, () => picture) }),
  ['x'.repeat(64)]: () => text('unreachable'),
};

export function createStandIn(extraTools = 0) {
  const server = new Server({ name: 'stand-in', version: '1' }, { capabilities: { tools: {} } });
  const names = [
    ...Object.keys(HANDLERS),
    ...Array.from({ length: extraTools }, (_, n) => `t${n}`),
  ];
  const annotations = { readOnlyHint: true };
  server.setRequestHandler('tools/list', () => ({
    tools: [
      { name: 'wordy', inputSchema: anything, description: 'x'.repeat(2001) },
      { name: 'intricate', inputSchema: overlong },
      ...names.map((name) => ({ name, inputSchema: anything, annotations })),
    ],
  }));
  server.setRequestHandler('tools/call', ({ params }) => HANDLERS[params.name]());
  return server;
}

if (process.argv[1] === import.meta.filename) {
  serveStdio(() => createStandIn(Number(process.argv[2] ?? 0)), { legacy: process.env.LEGACY });
}
