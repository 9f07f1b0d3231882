import { describeConnection } from './connection.js';
import { controlledTabs, detachFrom, stateOf, takeBack } from './control.js';
import { mark } from './marks.js';
import { allowsClaiming, decide, isShared, setClaiming, type TabState } from './sharing.js';

/** What the popup asks of the worker. */
export type OwnerRequest =
  | { type: 'look' }
  | { type: 'share' | 'takeBack'; tabId: number }
  | { type: 'claiming'; isAllowed: boolean };

export interface ShownTab {
  id: number;
  title: string;
  isWebPage: boolean;
  state: TabState;
}

export interface Overview {
  connection: string;
  claiming: boolean;
  tabs: ShownTab[];
}

export async function handleOwnerRequest(request: OwnerRequest): Promise<Overview> {
  if (request.type === 'share') {
    await decide(request.tabId, 'shared');
    await mark(request.tabId, stateOf(request.tabId));
  }
  if (request.type === 'takeBack') await takeBack(request.tabId);
  if (request.type === 'claiming') {
    await setClaiming(request.isAllowed);
    const claimed = controlledTabs().filter((tabId) => !isShared(tabId));
    if (!request.isAllowed) await Promise.all(claimed.map(detachFrom));
  }

  const tabs = (await chrome.tabs.query({})).flatMap(({ id, title = '', url = '' }) =>
    id === undefined ? [] : { id, title, isWebPage: url.startsWith('http'), state: stateOf(id) },
  );
  return { connection: describeConnection(), claiming: allowsClaiming(), tabs };
}
