import type { TabState } from './sharing.js';

const GROUP_TITLE = 'Gatehouse';

const BADGES: Record<TabState, { text: string; color: string; title: string }> = {
  controlled: { text: 'LIVE', color: '#b42318', title: 'Gatehouse is controlling this tab' },
  shared: { text: 'ON', color: '#1f5fbf', title: 'This tab is shared with Gatehouse' },
  private: { text: '', color: '#1f5fbf', title: 'Gatehouse' },
};

let marking = Promise.resolve();

/** Shows a tab's state on the toolbar and in the tab strip. The tab may close at any moment. */
export function mark(tabId: number, state: TabState): Promise<void> {
  marking = marking.then(() => showState(tabId, state)).catch(() => undefined);
  return marking;
}

async function showState(tabId: number, state: TabState): Promise<void> {
  const { text, color, title } = BADGES[state];
  await chrome.action.setBadgeText({ tabId, text });
  await chrome.action.setBadgeBackgroundColor({ tabId, color });
  await chrome.action.setTitle({ tabId, title });

  // A tab that the owner has pinned or grouped stays where it is.
  const { groupId, pinned, windowId } = await chrome.tabs.get(tabId);
  const isGrouped = groupId !== chrome.tabGroups.TAB_GROUP_ID_NONE;
  if (state === 'controlled' && !isGrouped && !pinned) {
    const group = await chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } });
    await chrome.tabGroups.update(group, { title: GROUP_TITLE, color: 'red' });
  }
  if (state !== 'controlled' && isGrouped) {
    const group = await chrome.tabGroups.get(groupId);
    if (group.title === GROUP_TITLE) await chrome.tabs.ungroup(tabId);
  }
}
