/** What the gateway and the extension say to each other. Types only, so both builds can share it. */

/** `pairing.json`, written into the owner's copy of the extension. */
export interface Pairing {
  url: string;
  key: string;
}

/** Each side proves that it has the key by signing the other's nonce. The key is never sent. */
export interface HandshakeMessage {
  nonce?: string;
  proof?: string;
}

/** Becomes a rule of `chrome.declarativeNetRequest`. */
export interface BlockRule {
  priority: number;
  type: 'block' | 'allow';
  regexFilter: string;
  requestDomains?: string[];
  /** True if it leaves alone what a page or frame loads. */
  isForPages?: boolean;
}

export interface Commands {
  /** Gives the ids of the rules, for `unblock`. */
  blockInNewTabs(params: { rules: BlockRule[] }): Promise<number[]>;
  unblock(params: { ids: number[] }): Promise<void>;
  list(params: object): Promise<{ key: string; title: string; url: string }[]>;
  create(params: object): Promise<string>;
  attach(params: { key: string; isOurs: boolean }): Promise<{ userAgent: string }>;
  detach(params: { key: string; close: boolean }): Promise<void>;
  send(params: {
    key: string;
    method: string;
    params?: object;
    sessionId?: string;
  }): Promise<unknown>;
  downloadedFile(params: { guid: string }): Promise<string>;
  discardDownload(params: { guid: string }): Promise<void>;
}

export type ExtensionEvent =
  | {
      method: 'event';
      params: { key: string; method: string; params: unknown; sessionId?: string };
    }
  | { method: 'popup'; params: { key: string; popup: string } }
  | { method: 'detached'; params: { key: string } }
  | { method: 'alive'; params: { key?: undefined } };
