import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { type WebSocket, WebSocketServer } from 'ws';
import { temporaryFolder } from './cleanup.js';
import { serveOnLoopback } from './loopback.js';

type Address = Awaited<ReturnType<typeof serveOnLoopback>>;

/** One run of the stand-in cloudflared. */
interface Launch {
  pid: number;
  args: string[];
  env: Record<string, string>;
  protocol: 'quic' | 'http2';
  tunnelId?: string;
  address: Address;
  socket?: WebSocket;
  isStalled?: boolean;
}

/** An executable that calls `run(argument)` of a module in this folder. */
export function writeProgram(name: string, module: string, argument: string) {
  const path = join(temporaryFolder(), name);
  const source = JSON.stringify(new URL(module, import.meta.url).href);
  const call = `import(${source}).then(({ run }) => run(${JSON.stringify(argument)}));`;
  writeFileSync(path, `#!/usr/bin/env node\n${call}\n`, { mode: 0o755 });
  return path;
}

/**
 * Stands in for Cloudflare, with `program` as its cloudflared. Each public hostname is a loopback
 * port. It buffers whole responses, so nothing that depends on streaming gets through.
 */
export async function startEdge() {
  const launches: Launch[] = [];
  const waiting = new Map<string, ServerResponse>();
  let probes = 0;
  const rules = {
    /** Where the dashboard routes the tunnel of `token`. */
    origin: '',
    blockedProtocol: undefined as Launch['protocol'] | undefined,
    blockedAgents: undefined as RegExp | undefined,
    isOffline: false,
  };

  const account = {
    zone: '127.0.0.1',
    tunnels: [] as string[],
    /** The tunnel that each hostname leads to. */
    records: {} as Record<string, string>,
    commands: [] as string[],
  };

  async function openAddress() {
    const address: Address = await serveOnLoopback((request, response) => {
      void relay(address, request, response);
    });
    return address;
  }

  async function relay(address: Address, request: IncomingMessage, response: ServerResponse) {
    if (request.headers['user-agent'] === 'Gatehouse') probes++;
    if (rules.blockedAgents?.test(request.headers['user-agent'] ?? '')) {
      return response.writeHead(403).end('Sorry, you have been blocked');
    }
    const launch = launches.findLast((it) => it.address === address && it.socket);
    if (!launch) return response.writeHead(530).end('error code: 1033');
    const id = randomUUID();
    const headers = {
      ...request.headers,
      'cf-connecting-ip': '203.0.113.7',
      'cf-ray': `${id.slice(0, 8)}-TST`,
      'cf-visitor': '{"scheme":"https"}',
      'x-forwarded-proto': 'https',
      'x-forwarded-for': [request.headers['x-forwarded-for'] ?? [], '203.0.113.7'].flat().join(),
    };
    const body = (await buffer(request)).toString('base64');
    if (launch.isStalled) return;
    waiting.set(id, response);
    launch.socket?.send(
      JSON.stringify({ id, method: request.method, path: request.url, headers, body }),
    );
  }

  /** Cloudflare's API, as `cloudflared tunnel login`, `create` and `route dns` use it. */
  function manage([command, ...words]: string[]) {
    account.commands.push(command);
    if (command === 'create') {
      if (account.tunnels.includes(words[0])) return { error: 'tunnel with name already exists' };
      account.tunnels.push(words[0]);
    }
    if (command !== 'route') return { tunnelId };
    const [tunnel, wanted] = words;
    const hostname = wanted.endsWith(account.zone) ? wanted : `${wanted}.${account.zone}`;
    account.records[hostname] ??= tunnel;
    if (account.records[hostname] === tunnel) return { hostname };
    return { error: 'An A, AAAA, or CNAME record with that host already exists.' };
  }

  const named = await openAddress();
  const control = await serveOnLoopback(async (request, response) => {
    if (request.url === '/account') {
      return void response.end(JSON.stringify(manage((await json(request)) as string[])));
    }
    const launch = (await json(request)) as Launch;
    if (rules.isOffline && !launch.tunnelId) return void response.writeHead(503).end();
    launch.address = launch.tunnelId ? named : await openAddress();
    launches.push(launch);
    const hostname = new URL(launch.address.url).host;
    response.end(JSON.stringify({ hostname, remoteOrigin: rules.origin }));
  });

  const sockets = new WebSocketServer({ noServer: true });
  control.server.on('upgrade', (request, stream, head) => {
    const launch = launches.findLast(({ pid }) => request.url === `/${pid}`);
    if (!launch || rules.isOffline || launch.protocol === rules.blockedProtocol) {
      return void stream.destroy();
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      launch.socket = socket;
      socket.on('error', () => {}).on('close', () => (launch.socket = undefined));
      socket.on('message', (data: Buffer) => {
        const { id, status, headers, body } = JSON.parse(data.toString());
        waiting.get(id)?.writeHead(status, headers).end(Buffer.from(body, 'base64'));
        waiting.delete(id);
      });
    });
  });

  const latest = () => launches[launches.length - 1];
  const tunnelId = randomUUID();
  return {
    program: writeProgram('cloudflared', './cloudflared-program.mjs', control.url),
    /** The named tunnel's id, token and public address. */
    tunnelId,
    token: btoa(JSON.stringify({ a: 'account', s: randomUUID(), t: tunnelId })),
    namedUrl: named.url,
    rules,
    account,
    launches,
    latest,
    /** How often Gatehouse has probed a public address. */
    probes: () => probes,
    /** Makes cloudflared exit, as in a crash or, with 0, when its connections end unasked. */
    exit: (code: number) => latest().socket?.send(JSON.stringify({ exit: code })),
    /** cloudflared stays alive but answers nothing, not even its status port or SIGTERM. */
    freeze: () => latest().socket?.send(JSON.stringify({ freeze: true })),
    /** cloudflared still reports ready, but nothing gets through, as after sleep. */
    stall: () => void (latest().isStalled = true),
    /** Cuts the computer off from the edge, until the returned function is called. */
    goOffline() {
      const { socket, address } = latest();
      rules.isOffline = true;
      address.server.close().closeAllConnections();
      socket?.terminate();
      return () => {
        rules.isOffline = false;
        address.server.listen(address.port, '127.0.0.1');
      };
    },
  };
}
