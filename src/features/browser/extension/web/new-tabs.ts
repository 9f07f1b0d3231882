import type { BlockRule } from '../protocol.js';

type Rule = chrome.declarativeNetRequest.Rule;

const PAGES = ['main_frame', 'sub_frame'] as const;

let lastId = 0;

/**
 * The debugger can attach to a new tab only after its first request has left. So these rules hold
 * for every tab that is not open yet, and for shared and service workers, which belong to no tab.
 */
export async function blockInNewTabs({ rules }: { rules: BlockRule[] }): Promise<number[]> {
  const excludedTabIds = (await chrome.tabs.query({})).flatMap(({ id }) => id ?? []);
  const everything = Object.values(chrome.declarativeNetRequest.ResourceType);
  const addRules = rules.map(({ priority, type, isForPages, ...condition }): Rule => ({
    id: ++lastId,
    priority,
    action: { type },
    condition: {
      ...condition,
      excludedTabIds,
      resourceTypes: isForPages ? [...PAGES] : everything,
    },
  }));
  await chrome.declarativeNetRequest.updateSessionRules({ addRules });
  return addRules.map(({ id }) => id);
}

export function unblock({ ids }: { ids: number[] }): Promise<void> {
  return chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: ids });
}

/** Rules outlive the worker and the gateway that asked for them. */
export async function unblockAll(): Promise<void> {
  const rules = await chrome.declarativeNetRequest.getSessionRules();
  await unblock({ ids: rules.map(({ id }) => id) });
}
