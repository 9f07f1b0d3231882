import type { Download, OfferedTab } from './source.js';
import type { WireEvent } from './wire.js';
import { type SiteGuard } from '../site-guard.js';

/** The parameters of `Page.downloadWillBegin`. */
export interface DownloadStart {
  guid: string;
  url: string;
  suggestedFilename: string;
}

export interface TabListener {
  /** A DevTools event. It has a `sessionId` only if it comes from a frame or worker of the tab. */
  onEvent(event: WireEvent): void;
  onPopup(key: string): void;
  onDetached(): void;
}

/** The way to a browser of the owner's, one tab at a time. */
export interface Link {
  list(): Promise<OfferedTab[]>;
  /** Opens an empty tab, and gives its key. */
  create(): Promise<string>;
  /** `isOurs` is true for a tab that Gatehouse opened. */
  attach(key: string, listener: TabListener, isOurs: boolean): Promise<{ userAgent: string }>;
  send(key: string, method: string, params?: object, sessionId?: string): Promise<unknown>;
  /** Screens the tabs that this one opens, from their first request until the result is called. */
  screenNewTabs(key: string, guard: SiteGuard): Promise<() => Promise<void>>;
  download(start: DownloadStart): Download;
  detach(key: string, close: boolean): Promise<void>;
}
