import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import type { Rect } from '../geometry.js';

type Callback<Result> = (error: Error | null, result: Result) => void;

interface Requests {
  InternAtom: number;
  QueryTree: { children: number[] };
  GetProperty: { data: Buffer };
  GetGeometry: { xPos: number; yPos: number; width: number; height: number; borderWidth: number };
  GetWindowAttributes: { mapState: number; klass: number };
  require: { QueryScreens(callback: Callback<Rect[]>): void };
}

type Client = Record<keyof Requests | 'SendClientMessage', (...args: unknown[]) => void>;

interface Session {
  client: Client;
  screen: [{ root: number }];
}

/** The package ships no types. */
interface Library {
  createClient(callback: Callback<Session>): NodeJS.EventEmitter;
}

const ANY_TYPE = 0;
const MAX_PROPERTY_WORDS = 4096;
const SOURCE_IS_PAGER = 2;

/** The few X11 requests that are needed, as promises. */
export class XConnection {
  private constructor(
    private readonly client: Client,
    readonly root: number,
  ) {}

  static open(): Promise<XConnection> {
    const library = createRequire(import.meta.url)('x11') as Library;
    return new Promise((resolve, reject) => {
      const emitter = library.createClient((error, session) => {
        if (error) return reject(error);
        // The libraries cannot reconnect, but the gateway starts a new process when it needs one.
        emitter.on('end', () => process.kill(process.pid, 'SIGKILL'));
        resolve(new XConnection(session.client, session.screen[0].root));
      });
      emitter.on('error', reject);
    });
  }

  request<Name extends keyof Requests>(name: Name, ...args: unknown[]): Promise<Requests[Name]> {
    return promisify(this.client[name]).call(this.client, ...(args as [])) as Promise<
      Requests[Name]
    >;
  }

  atom(name: string): Promise<number> {
    return this.request('InternAtom', false, name);
  }

  async text(window: number, name: string): Promise<string> {
    return (await this.property(window, name)).toString('utf8');
  }

  async numbers(window: number, name: string): Promise<number[]> {
    const data = await this.property(window, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readInt32LE(index * 4));
  }

  async monitors(): Promise<Rect[]> {
    const xinerama = await this.request('require', 'xinerama');
    return promisify(xinerama.QueryScreens.bind(xinerama))();
  }

  async activate(window: number): Promise<void> {
    const message = await this.atom('_NET_ACTIVE_WINDOW');
    this.client.SendClientMessage(this.root, window, message, 32, [SOURCE_IS_PAGER]);
  }

  private async property(window: number, name: string): Promise<Buffer> {
    const atom = await this.atom(name);
    const range = [0, MAX_PROPERTY_WORDS];
    return (await this.request('GetProperty', 0, window, atom, ANY_TYPE, ...range)).data;
  }
}
