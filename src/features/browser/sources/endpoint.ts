import { once } from 'node:events';
import { Failure, messageOf } from '../../../lib/failure.js';
import { blockSockets } from '../site-patterns.js';
import type { PausedRequest, SendCommand, SiteGuard } from '../site-guard.js';
import { EndpointDownloads } from './endpoint-downloads.js';
import type { Download, OfferedTab, DownloadStart, Link, TabListener } from './source.js';
import { IN_ORDER, CdpConnection, type CdpEvent } from './cdp-connection.js';

const CONNECT_TIME_MS = 8000;

interface Target {
  targetId: string;
  type: string;
  title: string;
  url: string;
  openerId?: string;
}

interface AttachedTab {
  /** The tab's own session first, then those of its frames and workers. */
  sessions: string[];
  listener: TabListener;
}

interface Screening {
  guard: SiteGuard;
  /** The sessions that keep the new tabs' WebSockets blocked. */
  sessions: Promise<string | undefined>[];
}

/** A browser that the owner started with a debugging port. Only claimed tabs are attached to. */
export class EndpointLink implements Link {
  private connection?: Promise<CdpConnection>;
  private wire?: CdpConnection;
  private readonly tabs = new Map<string, AttachedTab>();
  /** The tabs whose new tabs are screened, and those new tabs, by target. */
  private readonly screened = new Map<string, Screening>();
  private readonly downloads: EndpointDownloads;

  constructor(
    private readonly address: string,
    downloadFolder: string,
  ) {
    this.downloads = new EndpointDownloads(downloadFolder, (...command) => this.ask(...command));
  }

  async list(): Promise<OfferedTab[]> {
    const { targetInfos } = await this.ask<{ targetInfos: Target[] }>('Target.getTargets');
    return targetInfos
      .filter(({ type }) => type === 'page')
      .map(({ targetId, title, url }) => ({ key: targetId, title, url }));
  }

  async create(): Promise<string> {
    return (await this.ask<Target>('Target.createTarget', { url: 'about:blank' })).targetId;
  }

  async attach(key: string, listener: TabListener): Promise<{ userAgent: string }> {
    const version = await this.ask<{ userAgent: string }>('Browser.getVersion');
    const sessionId = await this.openSession(key);
    this.tabs.set(key, { sessions: [sessionId], listener });
    await this.downloads.divert();
    return version;
  }

  send(key: string, method: string, params?: object, sessionId?: string): Promise<unknown> {
    const tabSession = this.tabs.get(key)?.sessions[0];
    if (!tabSession || !this.wire) return Promise.reject(new Error('The tab has been closed.'));
    return this.wire.send(method, params, sessionId ?? tabSession);
  }

  async screenNewTabs(key: string, guard: SiteGuard): Promise<() => Promise<void>> {
    const screening: Screening = { guard, sessions: [] };
    this.screened.set(key, screening);
    await this.ask('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    return async () => {
      for (const [target, its] of this.screened)
        if (its === screening) this.screened.delete(target);
      if (this.screened.size === 0) await this.ask('Fetch.disable');
      for (const sessionId of await Promise.all(screening.sessions)) {
        if (sessionId)
          await this.ask('Target.detachFromTarget', { sessionId }).catch(() => undefined);
      }
    };
  }

  download(start: DownloadStart): Download {
    return this.downloads.follow(start);
  }

  async detach(key: string, close: boolean): Promise<void> {
    const sessionId = this.tabs.get(key)?.sessions[0];
    await this.forget(key);
    if (close) await this.ask('Target.closeTarget', { targetId: key });
    else await this.ask('Target.detachFromTarget', { sessionId });
  }

  close(): void {
    this.wire?.close();
  }

  private async ask<Result>(method: string, params?: object): Promise<Result> {
    this.connection ??= this.connect().catch((error: unknown) => {
      this.connection = undefined;
      throw new Failure(
        'endpoint_unreachable',
        `No browser answers at GATEHOUSE_BROWSER_ENDPOINT (${messageOf(error)}). The owner can start it with --remote-debugging-port.`,
      );
    });
    return (await this.connection).send(method, params);
  }

  private async connect(): Promise<CdpConnection> {
    const { WebSocket } = await import('ws');
    const options = { ...IN_ORDER, handshakeTimeout: CONNECT_TIME_MS };
    const socket = new WebSocket(await socketAddress(this.address), options);
    await once(socket, 'open');
    socket.on('error', () => socket.terminate());
    socket.once('close', () => {
      this.connection = undefined;
      for (const { listener } of this.tabs.values()) listener.onDetached();
      this.tabs.clear();
      this.screened.clear();
    });
    this.wire = new CdpConnection(socket, (event) => {
      if (event.sessionId) this.onTabEvent(event, event.sessionId);
      else this.onBrowserEvent(event);
    });
    await this.wire.send('Target.setDiscoverTargets', { discover: true });
    return this.wire;
  }

  private onTabEvent(event: CdpEvent, from: string): void {
    const tab = [...this.tabs.values()].find(({ sessions }) => sessions.includes(from));
    if (!tab) return;
    const { sessionId: child } = event.params as { sessionId: string };
    if (event.method === 'Target.attachedToTarget') tab.sessions.push(child);
    if (event.method === 'Target.detachedFromTarget') {
      tab.sessions = tab.sessions.filter((session) => session !== child);
    }
    tab.listener.onEvent({ ...event, sessionId: from === tab.sessions[0] ? undefined : from });
  }

  private onBrowserEvent({ method, params }: CdpEvent): void {
    if (method === 'Browser.downloadProgress') this.downloads.onProgress(params);
    if (method === 'Target.targetCreated') {
      const { type, openerId = '', targetId } = (params as { targetInfo: Target }).targetInfo;
      if (type === 'page') this.onNewTab(targetId, openerId);
    }
    if (method === 'Fetch.requestPaused') void this.screen(params as PausedRequest);
    if (method === 'Target.detachedFromTarget') {
      const { targetId, sessionId } = params as { targetId: string; sessionId: string };
      const tab = this.tabs.get(targetId);
      if (tab?.sessions[0] !== sessionId) return;
      tab.listener.onDetached();
      this.forget(targetId).catch(() => undefined);
    }
  }

  private onNewTab(targetId: string, openerId: string): void {
    const screening = this.screened.get(openerId);
    if (screening) {
      this.screened.set(targetId, screening);
      screening.sessions.push(
        this.blockSocketsOf(targetId, screening.guard).catch(() => undefined),
      );
    }
    this.tabs.get(openerId)?.listener.onPopup(targetId);
  }

  private async blockSocketsOf(targetId: string, guard: SiteGuard): Promise<string> {
    const sessionId = await this.openSession(targetId);
    blockSockets(guard.closedSites(), async (method, params) =>
      this.wire?.send(method, params, sessionId),
    );
    return sessionId;
  }

  /** Every page that the browser loads comes here, the owner's too. A tab's main frame has its id. */
  private async screen(paused: PausedRequest): Promise<void> {
    const send: SendCommand = (method, params) => this.ask(method, params);
    const screening = this.screened.get(paused.frameId ?? '');
    await Promise.all(screening?.sessions ?? []);
    if (screening) screening.guard.screen(paused, send);
    else
      await send('Fetch.continueRequest', { requestId: paused.requestId }).catch(() => undefined);
  }

  private async openSession(targetId: string): Promise<string> {
    const request = { targetId, flatten: true };
    return (await this.ask<{ sessionId: string }>('Target.attachToTarget', request)).sessionId;
  }

  private async forget(key: string): Promise<void> {
    this.tabs.delete(key);
    if (this.tabs.size === 0) await this.downloads.restore();
  }
}

async function socketAddress(address: string): Promise<string> {
  if (address.startsWith('ws')) return address;
  const signal = AbortSignal.timeout(CONNECT_TIME_MS);
  const response = await fetch(new URL('/json/version', address), { signal });
  return ((await response.json()) as { webSocketDebuggerUrl: string }).webSocketDebuggerUrl;
}
