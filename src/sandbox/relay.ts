// The relay: `relay.js <socket> [guest]`. It is the one process of Gatehouse inside a sandbox's
// network, where it opens ports and connections for network.ts. As a guest it runs inside one
// command's sandbox, which holds no other file of Gatehouse, so it imports none.
import { readdirSync, readFileSync, writeSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';

/** Each connection to the socket begins with the id of the order that it serves, or 0. */
export interface Order {
  id: number;
  op: 'listen' | 'unlisten' | 'dial' | 'look' | 'ready';
  port: number;
}

/** The answer to an order, or with no id a change in the ports on which commands listen. */
export interface Answer {
  id?: number;
  /** The port that was opened, or for `ready` the relay's process id. */
  value?: number;
  ports?: number[];
}

const POLL_MS = 50;
const POLLS_PER_LOOK = 20;
const LISTENER = /^ *\d+: (\w+):(\w{4}) \w+:0000 0A /gm;

const [path = '', guest] = process.argv.slice(2);
const own = new Map<number, Server[]>();
/** The address at which each of the commands' ports answers. */
let listeners = new Map<number, string>();

function call(id: number): Socket {
  const socket = connect({ path, allowHalfOpen: true });
  socket.write(Buffer.from(Uint32Array.of(id).buffer));
  return socket;
}

function bridge(inner: Socket, id: number): void {
  const outer = call(id);
  inner.on('error', () => outer.destroy()).pipe(outer);
  outer.on('error', () => inner.destroy()).pipe(inner);
}

function open(id: number, port: number, host: string): Promise<Server | undefined> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (inner) => bridge(inner, id));
  return new Promise((resolve) => {
    server.on('error', () => resolve(undefined)).listen(port, host, () => resolve(server));
  });
}

async function listen({ id, port }: Order): Promise<number | undefined> {
  const first = await open(id, port, '127.0.0.1');
  if (!first) return undefined;
  const second = port === 0 ? undefined : await open(id, port, '::1');
  const opened = (first.address() as AddressInfo).port;
  own.set(opened, second ? [first, second] : [first]);
  return opened;
}

/** Empty where the system has no IPv6. */
function table(name: string): string {
  try {
    return readFileSync(`/proc/net/${name}`, 'latin1');
  } catch {
    return '';
  }
}

function look(): void {
  const found = new Map<number, string>();
  for (const [, address = '', hex = ''] of (table('tcp6') + table('tcp')).matchAll(LISTENER)) {
    const port = Number.parseInt(hex, 16);
    const isIPv6 = address.length > 8 && !address.includes('FFFF');
    if (!own.has(port)) found.set(port, isIPv6 ? '::1' : '127.0.0.1');
  }
  const isSame = found.size === listeners.size && [...found.keys()].every((p) => listeners.has(p));
  listeners = found;
  if (!isSame) answer({ ports: [...found.keys()] });
}

async function obey(order: Order): Promise<number | undefined> {
  const { id, op, port } = order;
  if (op === 'listen') return listen(order);
  if (op === 'look') look();
  if (op === 'dial') {
    const host = listeners.get(port) ?? '127.0.0.1';
    bridge(connect({ port, host, allowHalfOpen: true, noDelay: true }), id);
  }
  if (op === 'unlisten') {
    for (const server of own.get(port) ?? []) server.close();
    own.delete(port);
  }
  if (op === 'ready' && guest) writeSync(1, '\n');
  return process.pid;
}

function answer(message: Answer): void {
  control.write(`${JSON.stringify(message)}\n`);
}

const control = call(0);
for (const event of ['end', 'error']) control.on(event, () => process.exit());
let queue = Promise.resolve();
createInterface({ input: control }).on('line', (line) => {
  const order = JSON.parse(line) as Order;
  queue = queue.then(async () => answer({ id: order.id, value: await obey(order) }));
});

let polls = 0;
let lastCounts = '';
setInterval(() => {
  // Listing sockets walks a table of the whole system, so their count says when it is worth it.
  const counts = String((table('sockstat') + table('sockstat6')).match(/TCP6?: inuse \d+/g));
  if (counts !== lastCounts || ++polls % POLLS_PER_LOOK === 0) look();
  lastCounts = counts;
  // A guest leaves when only the sandbox's first process is left beside it.
  if (guest && readdirSync('/proc').filter((name) => /^\d/.test(name)).length <= 2) process.exit();
}, POLL_MS);
// Signals to the job are for its command.
if (guest)
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
