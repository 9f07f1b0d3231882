import type { EventEmitter } from 'node:events';
import type { Page } from 'playwright-core';
import type { SendCommand } from '../site-guard.js';
import { type SiteRule } from '../../../policy/schema.js';

export const SOURCE_NAMES = ['profile', 'chrome', 'endpoint'] as const;
export type SourceName = (typeof SOURCE_NAMES)[number];

export interface Download {
  name: string;
  /** Waits for the end, and gives the browser's own copy. */
  file(): Promise<string>;
  /** Cancels it, and removes the browser's copy. */
  discard(): Promise<void>;
}

export interface HandleEvents {
  /** The page asked for a new window, which should follow as a `popup`. */
  opening: [];
  popup: [attach: () => Promise<TabHandle>];
  download: [download: Download];
}

/** One controlled tab, whichever browser it is in. */
export interface TabHandle {
  page: Page;
  events: EventEmitter<HandleEvents>;
  /** The browser's own name for the tab, where it also lists tabs that can be claimed. */
  key?: string;
  /** Sends a DevTools command to the tab. */
  send: SendCommand;
  /** Blocks the WebSockets of these sites, in place of those named before. */
  blockSockets(sites: SiteRule[]): void;
  /** See `Link.screenNewTabs`. Absent where every tab is screened from its start. */
  screenNewTabs?(): Promise<() => Promise<void>>;
  /** True once the tab has gone with its browser or renderer, and may be opened again. */
  isLost(): boolean;
  release(options: { close: boolean }): Promise<void>;
}

/** A tab of the owner's that may be claimed. */
export interface OfferedTab {
  key: string;
  title: string;
  url: string;
}

export interface Source {
  open(): Promise<TabHandle>;
}
