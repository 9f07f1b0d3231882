import { createServer, type Server, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Answer, Order } from './relay.js';

const MAX_SERVED_PORTS = 256;
const ID_BYTES = 4;

export type Accept = (socket: Socket) => void;

/**
 * One network namespace, seen from outside through its relay. A command may be able to take over
 * the relay, so nothing that it says opens more than the command could by listening on a port.
 */
export class Network {
  /** The ports on which commands listen inside. */
  ports: number[] = [];
  isClosed = false;
  private readonly server: Server;
  private readonly acceptors = new Map<number, Accept>();
  private readonly waiting = new Map<number, (value?: number) => void>();
  private readonly listening = new Map<number, number>();
  private readonly unsent: string[] = [];
  private control?: Socket;
  private lastId = 0;

  constructor(
    address: string,
    private readonly onChange: () => void,
  ) {
    this.server = createServer({ allowHalfOpen: true }, (socket) => this.identify(socket));
    this.server.on('error', () => this.close()).listen(address);
  }

  /** Gives the relay's process id once it has obeyed every earlier order, or nothing if it died. */
  ready(): Promise<number | undefined> {
    return this.order('ready', 0);
  }

  /** Brings `ports` up to date. */
  async look(): Promise<void> {
    if (this.control) await this.order('look', 0);
  }

  /** Opens a loopback port inside, any port for 0. Undefined if a command has taken it. */
  async listen(port: number, accept: Accept): Promise<number | undefined> {
    const id = ++this.lastId;
    this.acceptors.set(id, accept);
    const opened = await this.order('listen', port, id);
    if (opened === undefined) this.acceptors.delete(id);
    else this.listening.set(opened, id);
    return opened;
  }

  isListening(port: number): boolean {
    return this.listening.has(port) || this.ports.includes(port);
  }

  unlisten(port: number): void {
    this.acceptors.delete(this.listening.get(port) ?? 0);
    if (this.listening.delete(port)) void this.order('unlisten', port);
  }

  /** Joins a connection from outside to the server at this port inside. */
  dial(port: number, outer: Socket): void {
    const id = ++this.lastId;
    outer.on('error', () => outer.destroy()).once('close', () => this.acceptors.delete(id));
    this.acceptors.set(id, (inner) => {
      this.acceptors.delete(id);
      join(inner, outer);
    });
    void this.order('dial', port, id).then((done) => done ?? outer.destroy());
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.ports = [];
    this.server.close();
    this.control?.destroy();
    for (const settle of this.waiting.values()) settle();
    this.onChange();
  }

  private order(op: Order['op'], port: number, id = ++this.lastId): Promise<number | undefined> {
    if (this.isClosed) return Promise.resolve(undefined);
    const line = `${JSON.stringify({ id, op, port } satisfies Order)}\n`;
    if (this.control) this.control.write(line);
    else this.unsent.push(line);
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  private identify(socket: Socket): void {
    const readId = (): void => {
      const bytes = socket.read(ID_BYTES) as Buffer | null;
      if (!bytes) return;
      socket.off('readable', readId);
      const id = bytes.length === ID_BYTES ? bytes.readUInt32LE() : -1;
      const accept = this.acceptors.get(id);
      if (accept) accept(socket);
      else if (id === 0 && !this.control) this.takeControl(socket);
      else socket.destroy();
    };
    socket.on('error', () => socket.destroy()).on('readable', readId);
  }

  private takeControl(socket: Socket): void {
    this.control = socket;
    for (const event of ['end', 'close']) socket.on(event, () => this.close());
    socket.write(this.unsent.splice(0).join(''));
    const lines = createInterface({ input: socket }).on('error', () => this.close());
    lines.on('line', (line) => {
      try {
        this.hear(JSON.parse(line) as Answer);
      } catch {
        this.close();
      }
    });
  }

  private hear({ id = 0, value, ports }: Answer): void {
    this.waiting.get(id)?.(value);
    this.waiting.delete(id);
    if (!ports || this.isClosed) return;
    const isPort = (port: number): boolean => Number.isInteger(port) && port > 0 && port < 65_536;
    this.ports = ports.filter(isPort).slice(0, MAX_SERVED_PORTS);
    this.onChange();
  }
}

/** Passes bytes both ways. Each side may finish sending while the other goes on. */
export function join(left: Socket, right: Socket): void {
  left.on('error', () => right.destroy()).pipe(right);
  right.on('error', () => left.destroy()).pipe(left);
}
