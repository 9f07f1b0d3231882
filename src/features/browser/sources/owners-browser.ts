import { EventEmitter } from 'node:events';
import type { Page } from 'playwright-core';
import { Failure } from '../../../lib/failure.js';
import type { SiteRule } from '../../../policy/schema.js';
import { blockSockets } from '../site-patterns.js';
import type { PausedRequest, SiteGuard, SendCommand } from '../site-guard.js';
import { withTimeout } from '../timeouts.js';
import { OneTabTransport } from './one-tab-transport.js';
import type {
  HandleEvents,
  OfferedTab,
  Source,
  TabHandle,
  DownloadStart,
  Link,
  TabListener,
} from './source.js';
import type { CdpEvent } from './cdp-connection.js';

const ATTACH_TIME_MS = 20_000;
const LIST_TIME_MS = 10_000;
/** A shared worker belongs to no tab, so its requests cannot be told from the owner's. */
const NO_SHARED_WORKERS = { source: 'delete self.SharedWorker', runImmediately: true };

interface Attached {
  sessionId: string;
  targetInfo: { type: string };
}

/** The owner's Chrome, or the browser behind a debugging endpoint. */
export class OwnersBrowser implements Source {
  constructor(
    private readonly link: Link,
    private readonly guard: SiteGuard,
  ) {}

  async list(): Promise<OfferedTab[]> {
    const tabs = await withTimeout(LIST_TIME_MS, this.link.list(), 'The browser did not answer.');
    return tabs.filter(({ url }) => url.startsWith('http') && !this.guard.refusalFor(url));
  }

  async open(): Promise<TabHandle> {
    return this.attach(await this.link.create(), { isOurs: true });
  }

  async attach(key: string, { isOurs = false } = {}): Promise<TabHandle> {
    const tab = new RelayedTab(key, this.link, this.guard, (popup) =>
      this.attach(popup, { isOurs: true }),
    );
    const { userAgent } = await this.link.attach(key, tab, isOurs);
    try {
      const advice = 'The tab did not answer. The owner may need to close a dialog in it.';
      return {
        key,
        page: await withTimeout(ATTACH_TIME_MS, tab.connect(userAgent), advice),
        events: tab.events,
        send: (method, params) => this.link.send(key, method, params),
        blockSockets: (sites) => tab.blockSockets(sites),
        screenNewTabs: () => this.link.screenNewTabs(key, this.guard),
        isLost: () => false,
        release: ({ close }) => tab.release(close),
      };
    } catch (error) {
      await tab.release(isOurs);
      throw error;
    }
  }
}

/** Joins one tab to a Playwright connection of its own, and screens its requests on the way. */
class RelayedTab implements TabListener {
  readonly events = new EventEmitter<HandleEvents>();
  private transport?: OneTabTransport;
  private isDetached = false;
  private closedSites: SiteRule[] = [];
  private deniesSites = false;
  /** The sessions of the tab's cross-site frames and its workers. */
  private readonly children = new Set<string>();

  constructor(
    private readonly key: string,
    private readonly link: Link,
    private readonly guard: SiteGuard,
    private readonly attachPopup: (key: string) => Promise<TabHandle>,
  ) {}

  async connect(userAgent: string): Promise<Page> {
    const send = this.link.send.bind(this.link, this.key);
    this.blockSockets(this.guard.closedSites());
    await send('Fetch.enable');
    const { targetInfo } = (await send('Target.getTargetInfo')) as { targetInfo: object };
    const { chromium } = await import('playwright-core');
    if (this.isDetached) throw closedEarly();
    this.transport = new OneTabTransport({ userAgent, targetInfo }, send);
    const browser = await chromium.connectOverCDP(this.transport, { noDefaults: true });
    const page = browser.contexts()[0]?.pages()[0];
    if (!page) throw closedEarly();
    return page;
  }

  blockSockets(sites: SiteRule[]): void {
    this.closedSites = sites;
    this.deniesSites = this.guard.deniesSites();
    for (const sessionId of [undefined, ...this.children]) this.restrict(this.senderTo(sessionId));
  }

  async release(close: boolean): Promise<void> {
    if (this.isDetached) return;
    this.onDetached();
    // If this fails the tab or its browser has gone, so nothing is left to detach from.
    await this.link.detach(this.key, close).catch(() => undefined);
  }

  onEvent(event: CdpEvent): void {
    const { method, params, sessionId } = event;
    if (method === 'Fetch.requestPaused') {
      this.guard.screen(params as PausedRequest, this.senderTo(sessionId));
      return;
    }
    if (method === 'Target.attachedToTarget') {
      const child = params as Attached;
      this.screenChild(child);
      // Playwright would detach from a service worker, and so end its screening.
      if (child.targetInfo.type === 'service_worker') return this.resume(child.sessionId);
    }
    // A service worker waits again each time that it restarts.
    if (method === 'Inspector.targetReloadedAfterCrash' && sessionId) this.resume(sessionId);
    if (method === 'Target.detachedFromTarget')
      this.children.delete((params as Attached).sessionId);
    if (method === 'Page.windowOpen') this.events.emit('opening');
    if (method === 'Page.downloadWillBegin') {
      this.events.emit('download', this.link.download(params as DownloadStart));
    }
    this.transport?.deliver(event);
  }

  onPopup(key: string): void {
    this.events.emit('popup', () => this.attachPopup(key));
  }

  onDetached(): void {
    this.isDetached = true;
    this.transport?.close();
  }

  /** A cross-site frame or a worker makes its own requests. It waits until Playwright has seen it. */
  private screenChild({ sessionId }: Attached): void {
    const send = this.senderTo(sessionId);
    this.children.add(sessionId);
    this.restrict(send);
    // A dedicated worker lacks this command, as its requests count as its page's.
    send('Fetch.enable').catch(() => undefined);
  }

  private restrict(send: SendCommand): void {
    blockSockets(this.closedSites, send);
    if (!this.deniesSites) return;
    // A worker lacks this command, and cannot start a shared worker anyway.
    send('Page.addScriptToEvaluateOnNewDocument', NO_SHARED_WORKERS).catch(() => undefined);
  }

  private resume(sessionId: string): void {
    this.senderTo(sessionId)('Runtime.runIfWaitingForDebugger').catch(() => undefined);
  }

  private senderTo(sessionId: string | undefined): SendCommand {
    return (method, params) => this.link.send(this.key, method, params, sessionId);
  }
}

function closedEarly(): Failure {
  return new Failure('tab_closed', 'The tab closed before it could be used. List the tabs again.');
}
