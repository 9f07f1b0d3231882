import type { Commands } from '../protocol.js';
import { notify } from './connection.js';
import { discardDownload, downloadedFile } from './downloads.js';
import { mark } from './marks.js';
import { allowsClaiming, decide, isOffered, isShared, type TabState } from './sharing.js';
import { blockInNewTabs, unblock, unblockAll } from './new-tabs.js';

const DEVTOOLS_VERSION = '1.3';
const JUST_OPENED_MS = 20_000;

const controlled = new Set<number>();
/** Tabs that Gatehouse or a controlled tab has just opened: they may be attached to once. */
const justOpened = new Set<number>();
/** The controlled tabs that are Gatehouse's own, rather than the owner's. */
const opened = new Set<number>();

export function stateOf(tabId: number): TabState {
  if (controlled.has(tabId)) return 'controlled';
  return isShared(tabId) ? 'shared' : 'private';
}

export function controlledTabs(): number[] {
  return [...controlled];
}

export async function detachFrom(tabId: number): Promise<void> {
  justOpened.delete(tabId);
  opened.delete(tabId);
  if (controlled.delete(tabId)) {
    notify({ method: 'detached', params: { key: String(tabId) } });
    // Chrome may have detached already.
    await chrome.debugger.detach({ tabId }).catch(() => undefined);
  }
  await mark(tabId, stateOf(tabId));
}

/** A gateway that has stopped or crashed has forgotten its tabs, and can never release them. */
export async function releaseAll(): Promise<void> {
  await unblockAll();
  await Promise.allSettled(controlledTabs().map((tabId) => release(tabId, opened.has(tabId))));
}

async function release(tabId: number, close: boolean): Promise<void> {
  await detachFrom(tabId);
  if (close) await chrome.tabs.remove(tabId);
}

export async function takeBack(tabId: number): Promise<void> {
  await Promise.all([decide(tabId, 'withheld'), detachFrom(tabId)]);
}

export function offerPopup(openerId: number, tabId: number): void {
  if (!controlled.has(openerId)) return;
  markJustOpened(tabId);
  notify({ method: 'popup', params: { key: String(openerId), popup: String(tabId) } });
}

function markJustOpened(tabId: number): void {
  justOpened.add(tabId);
  setTimeout(() => justOpened.delete(tabId), JUST_OPENED_MS);
}

function controlledTab(key: string): number {
  if (controlled.has(Number(key))) return Number(key);
  throw new Error('The tab has been closed or taken back.');
}

/** Everything that the gateway can ask for. Which tabs it gets is decided here, not there. */
export const commands: Commands = {
  async list() {
    const tabs = await chrome.tabs.query({});
    return tabs.flatMap(({ id, title = '', url = '' }) =>
      id !== undefined && isOffered(id) ? { key: String(id), title, url } : [],
    );
  },

  async create() {
    if (!allowsClaiming()) {
      throw new Error(
        'Opening a tab in Chrome needs the owner to allow claiming, in the extension.',
      );
    }
    const { id } = await chrome.tabs.create({ url: 'about:blank', active: false });
    if (id === undefined) throw new Error('Chrome opened no tab.');
    markJustOpened(id);
    return String(id);
  },

  async attach({ key, isOurs }) {
    const tabId = Number(key);
    const isGiven = (): boolean => justOpened.has(tabId) || isOffered(tabId);
    const refusal = new Error('The owner has not shared this tab.');
    if (!isGiven()) throw refusal;
    await chrome.debugger.attach({ tabId }, DEVTOOLS_VERSION);
    controlled.add(tabId);
    // The owner may have taken it back while Chrome was attaching.
    if (!isGiven()) {
      await detachFrom(tabId);
      throw refusal;
    }
    if (justOpened.delete(tabId) && isOurs) opened.add(tabId);
    await mark(tabId, 'controlled');
    return { userAgent: navigator.userAgent };
  },

  async detach({ key, close }) {
    await release(controlledTab(key), close);
  },

  async send({ key, method, params, sessionId }) {
    const target = { tabId: controlledTab(key), sessionId };
    return chrome.debugger.sendCommand(target, method, { ...params });
  },

  blockInNewTabs,
  unblock,
  downloadedFile,
  discardDownload,
};
