// A stock server as the SDK's guide builds it, with no authentication, policy or journal.
// It serves the same tool list as Gatehouse; only read_file does anything.
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import Fastify from 'fastify';
import { z } from 'zod';

const [port, toolsFile, workspace] = process.argv.slice(2);
const tools = JSON.parse(readFileSync(toolsFile, 'utf8')).map(
  ({ name, description, annotations, inputSchema }) => ({
    name,
    config: { description, annotations, inputSchema: z.fromJSONSchema(inputSchema) },
  }),
);

async function read({ path }) {
  return { content: [{ type: 'text', text: await readFile(join(workspace, path), 'utf8') }] };
}

function makeServer() {
  const server = new McpServer({ name: 'baseline', version: '1' });
  for (const { name, config } of tools) server.registerTool(name, config, read);
  return server;
}

const handle = toNodeHandler(createMcpHandler(makeServer));
const app = Fastify();
app.get('/healthz', () => ({ status: 'ok' }));
app.all('/mcp', async (request, reply) => {
  reply.hijack();
  await handle(request.raw, reply.raw, request.body);
});
await app.listen({ host: '127.0.0.1', port: Number(port) });
