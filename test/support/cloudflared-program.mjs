// Stands in for the cloudflared executable: its arguments, logs, status port and exit codes.
// It dials out to the stand-in edge in cloudflared.ts and forwards what arrives from there.
import { existsSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { WebSocket } from 'ws';
import { parse } from 'yaml';
import { ACCOUNT_COMMANDS, manage } from './cloudflared-account.mjs';

const text = { type: 'string' };
const TUNNEL_FLAGS = {
  'no-autoupdate': { type: 'boolean' },
  config: text,
  metrics: text,
  output: text,
  'grace-period': text,
  protocol: text,
  url: text,
};

function log(level, message, fields = {}) {
  console.error(JSON.stringify({ level, time: new Date().toISOString(), message, ...fields }));
}

function quit(code, message) {
  console.error(message);
  process.exit(code);
}

/** As in the real program, the tunnel's own flags must come before `run`. */
function parseCommand([command, ...args]) {
  if (command === '--version') {
    console.log('cloudflared version 2026.8.2');
    process.exit(0);
  }
  const runAt = args.includes('run') ? args.indexOf('run') : args.length;
  try {
    if (command !== 'tunnel') throw new Error(`unknown command ${command}`);
    const flags = parseArgs({ args: args.slice(0, runAt), options: TUNNEL_FLAGS }).values;
    const options = { 'token-file': text, token: text };
    const run = parseArgs({ args: args.slice(runAt + 1), options, allowPositionals: true }).values;
    return { ...flags, ...run, isQuick: runAt === args.length };
  } catch (error) {
    return quit(255, `Incorrect Usage. ${error.message}`);
  }
}

function tunnelIdOf(flags, config) {
  const file = flags['token-file'];
  const token = flags.token ?? process.env.TUNNEL_TOKEN ?? (file && readFileSync(file, 'utf8'));
  if (!token) return config.tunnel;
  try {
    return JSON.parse(Buffer.from(token.trim(), 'base64').toString()).t;
  } catch {
    return quit(255, 'Provided Tunnel token is not valid.');
  }
}

function forward(socket, origin, { id, method, path, headers, body }) {
  const answer = (reply) => socket.send(JSON.stringify({ id, ...reply }));
  request(new URL(origin), { method, path, headers, agent: false }, async (response) => {
    const chunks = await response.toArray().catch(() => []);
    const content = Buffer.concat(chunks).toString('base64');
    answer({ status: response.statusCode, headers: response.headers, body: content });
  })
    .on('error', (error) => {
      log('error', 'Unable to reach the origin service', { error: error.message });
      answer({ status: 502, headers: {}, body: '' });
    })
    .end(Buffer.from(body, 'base64'));
}

export async function run(edgeUrl) {
  const args = process.argv.slice(2);
  if (args.some((word) => ACCOUNT_COMMANDS.includes(word))) return manage(edgeUrl, args);
  const flags = parseCommand(args);
  const configFile = flags.config ?? join(homedir(), '.cloudflared', 'config.yml');
  const config = existsSync(configFile) ? parse(readFileSync(configFile, 'utf8')) : {};
  const tunnelId = flags.isQuick ? undefined : tunnelIdOf(flags, config);
  const protocol = flags.protocol === 'http2' ? 'http2' : 'quic';

  const launch = { pid: process.pid, args, env: process.env, tunnelId, protocol };
  const registration = await fetch(edgeUrl, { method: 'POST', body: JSON.stringify(launch) });
  if (!registration.ok) quit(1, 'failed to request quick Tunnel: no route to host');
  const { hostname, remoteOrigin } = await registration.json();
  // A file's ingress rules override --url.
  const origin = config.ingress?.[0].service ?? flags.url ?? remoteOrigin;
  if (flags.isQuick) log('info', `|  https://${hostname}  |`);

  let isReady = false;
  const [host, port] = flags.metrics.split(':');
  createServer(({ url }, response) => {
    const status = url === '/ready' && !isReady ? 503 : 200;
    const bodies = {
      '/ready': JSON.stringify({ status, readyConnections: Number(isReady) }),
      '/quicktunnel': JSON.stringify({ hostname: flags.isQuick ? hostname : '' }),
      '/healthcheck': 'OK\n',
    };
    response.writeHead(url in bodies ? status : 404).end(bodies[url]);
  })
    .on('error', (error) => quit(1, `Error opening metrics server listener: ${error.message}`))
    .listen(Number(port), host, () =>
      log('info', `Starting metrics server on ${flags.metrics}/metrics`),
    );

  function connect() {
    const socket = new WebSocket(`${edgeUrl}/${process.pid}`);
    socket.on('open', () => {
      isReady = true;
      log('info', 'Registered tunnel connection', { connIndex: 0, location: 'test01', protocol });
    });
    socket.on('message', (data) => {
      const message = JSON.parse(data);
      if (message.exit !== undefined) process.exit(message.exit);
      if (message.freeze) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      forward(socket, origin, message);
    });
    socket.on('error', () => log('error', `Failed to dial a ${protocol} connection`));
    socket.on('close', () => {
      isReady = false;
      setTimeout(connect, 300);
    });
  }
  connect();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));
}
