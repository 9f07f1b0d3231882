import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import type { Home } from '../../../config/home.js';
import { Failure, messageOf } from '../../../lib/failure.js';
import { newSecret, sameSecret } from '../../../lib/secrets.js';
import { once } from 'node:events';
import { createHmac } from 'node:crypto';
import { blockRules } from '../site-patterns.js';
import type { SiteGuard } from '../site-guard.js';
import type { Download, OfferedTab, DownloadStart, Link, TabListener } from '../sources/source.js';
import { IN_ORDER, CdpConnection } from '../sources/cdp-connection.js';
import { readPairingKey } from './pairing.js';
import type { Commands, ExtensionEvent, HandshakeMessage } from './protocol.js';

/** Close codes from this one up carry a reason that the popup shows. */
const REJECTED = 4000;
const WRONG_KEY = 'Not paired. Run "gatehouse extension", then reload this extension.';

/** The gateway's end of the extension's connection. */
export class ExtensionLink implements Link {
  private connection?: { wire: CdpConnection; key: string };
  private readonly listeners = new Map<string, TabListener>();

  constructor(private readonly home: Home) {}

  get isConnected(): boolean {
    return this.connection !== undefined;
  }

  async upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): Promise<void> {
    stream.on('error', () => stream.destroy());
    // A web page cannot claim this origin.
    if (!request.headers.origin?.startsWith('chrome-extension://')) {
      stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
      return;
    }
    const key = readPairingKey(this.home);
    const { WebSocketServer } = await import('ws');
    const server = new WebSocketServer({ ...IN_ORDER, noServer: true });
    server.handleUpgrade(request, stream, head, (socket) => void this.authenticate(socket, key));
  }

  /** Ends a connection whose key the owner has replaced or removed. */
  dropUnlessPairedBy(key: string | undefined): void {
    if (this.connection?.key !== key) this.connection?.wire.close();
  }

  async list(): Promise<OfferedTab[]> {
    return this.isConnected ? this.ask('list', {}) : [];
  }

  create(): Promise<string> {
    return this.ask('create', {});
  }

  async attach(
    key: string,
    listener: TabListener,
    isOurs: boolean,
  ): Promise<{ userAgent: string }> {
    const browser = await this.ask('attach', { key, isOurs });
    this.listeners.set(key, listener);
    return browser;
  }

  send(key: string, method: string, params?: object, sessionId?: string): Promise<unknown> {
    return this.ask('send', { key, method, params, sessionId });
  }

  async screenNewTabs(_key: string, guard: SiteGuard): Promise<() => Promise<void>> {
    const rules = blockRules(guard.closedSites(), guard.allowedSites());
    const ids = await this.ask('blockInNewTabs', { rules }).catch((error: unknown) => {
      throw new Failure(
        'extension_outdated',
        `The Chrome extension could not apply the site rules, so nothing was done. The owner can run "gatehouse extension", then reload it. (${messageOf(error)})`,
      );
    });
    return () => this.ask('unblock', { ids });
  }

  download({ guid, suggestedFilename }: DownloadStart): Download {
    return {
      name: suggestedFilename,
      file: () => this.ask('downloadedFile', { guid }),
      discard: () => this.ask('discardDownload', { guid }),
    };
  }

  detach(key: string, close: boolean): Promise<void> {
    this.listeners.delete(key);
    return this.ask('detach', { key, close });
  }

  private ask<Name extends keyof Commands>(
    name: Name,
    params: Parameters<Commands[Name]>[0],
  ): Promise<Awaited<ReturnType<Commands[Name]>>> {
    if (this.connection) return this.connection.wire.send(name, params);
    const advice = 'The owner can open Chrome, or set it up with "gatehouse extension".';
    return Promise.reject(
      new Failure('extension_not_connected', `The Chrome extension is not connected. ${advice}`),
    );
  }

  private async authenticate(socket: WebSocket, key: string | undefined): Promise<void> {
    socket.on('error', () => socket.terminate());
    if (!key || !(await handshake(socket, key))) return socket.close(REJECTED, WRONG_KEY);
    if (this.connection) {
      return socket.close(REJECTED, 'Another Chrome profile is connected to Gatehouse.');
    }
    this.connection = {
      key,
      wire: new CdpConnection(socket, (notice) => this.onEvent(notice as ExtensionEvent)),
    };
    socket.once('close', () => {
      this.connection = undefined;
      for (const listener of this.listeners.values()) listener.onDetached();
      this.listeners.clear();
    });
  }

  private onEvent({ method, params }: ExtensionEvent): void {
    const listener = this.listeners.get(params.key ?? '');
    if (method === 'event') listener?.onEvent(params);
    if (method === 'popup') listener?.onPopup(params.popup);
    if (method === 'detached') {
      this.listeners.delete(params.key);
      listener?.onDetached();
    }
  }
}

const HANDSHAKE_TIME_MS = 10_000;

/**
 * True if the other end has the key. The gateway proves itself too: while it is down, any program
 * could listen on its port and be handed the owner's tabs.
 */
async function handshake(socket: WebSocket, key: string): Promise<boolean> {
  const signal = AbortSignal.timeout(HANDSHAKE_TIME_MS);
  const sign = (text: string): string => createHmac('sha256', key).update(text).digest('base64');
  const say = (greeting: HandshakeMessage): void => socket.send(JSON.stringify(greeting));
  try {
    const nonce = newSecret();
    say({ nonce });
    const [data] = (await once(socket, 'message', { signal })) as [Buffer];
    const answer = JSON.parse(data.toString()) as HandshakeMessage;
    if (!sameSecret(answer.proof ?? '', sign(`extension ${nonce}`))) return false;
    say({ proof: sign(`gateway ${answer.nonce}`) });
    return true;
  } catch {
    return false;
  }
}
