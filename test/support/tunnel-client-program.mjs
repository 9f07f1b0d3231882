// Stands in for OpenAI's tunnel-client: it reads its configuration once, long-polls the control
// plane in tunnel-client.ts, and sends each request on to the MCP server with its static headers.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';

function dereference(value) {
  if (value.startsWith('file:')) return readFileSync(value.slice(5), 'utf8').trim();
  return value.startsWith('env:') ? process.env[value.slice(4)] : value;
}

export async function run(controlPlaneUrl) {
  const options = { config: { type: 'string' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.join() !== 'run') process.exit(1);
  const { control_plane: plane, health, mcp } = parse(readFileSync(values.config, 'utf8'));
  const authorization = `Bearer ${dereference(plane.api_key)}`;
  const headers = Object.entries(mcp.extra_headers).map(([name, it]) => [name, dereference(it)]);
  const { url } = mcp.server_urls.find(({ channel }) => channel === 'main');

  const [host, port] = health.listen_addr.split(':');
  createServer((request, response) => {
    const body = { '/healthz': 'live', '/readyz': 'ready' }[request.url];
    response.writeHead(body ? 200 : 404).end(body);
  }).listen(Number(port), host);

  const post = (path, body) =>
    fetch(`${controlPlaneUrl}/v1/tunnels/${plane.tunnel_id}/${path}`, {
      method: 'POST',
      headers: { authorization },
      body: JSON.stringify(body),
    });
  await post('launch', {
    pid: process.pid,
    args: process.argv.slice(2),
    env: process.env,
    headers,
  });
  console.log(JSON.stringify({ level: 'INFO', msg: 'polling the control plane' }));
  for (;;) {
    const request = await (await post('poll', {})).json();
    const response = await fetch(url, {
      method: 'POST',
      headers: [...headers, ...request.headers],
      body: request.body,
    });
    const contentType = response.headers.get('content-type');
    await post('response', { status: response.status, contentType, body: await response.text() });
  }
}
