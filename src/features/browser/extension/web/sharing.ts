/** What the owner has decided about a tab. `withheld` was taken back, and holds against claiming. */
type Decision = 'shared' | 'withheld';

export type TabState = 'controlled' | 'shared' | 'private';

/** Kept in storage, because Chrome ends an idle worker. Tab decisions last until Chrome closes. */
let decisions: Record<number, Decision | undefined> = {};
let claiming = false;

export async function loadSharing(): Promise<void> {
  ({ decisions = {} } = await chrome.storage.session.get<{ decisions?: typeof decisions }>());
  ({ claiming = false } = await chrome.storage.local.get<{ claiming?: boolean }>());
}

export function isShared(tabId: number): boolean {
  return decisions[tabId] === 'shared';
}

export function allowsClaiming(): boolean {
  return claiming;
}

export function isOffered(tabId: number): boolean {
  return isShared(tabId) || (claiming && decisions[tabId] !== 'withheld');
}

export async function decide(tabId: number, decision: Decision | undefined): Promise<void> {
  decisions[tabId] = decision;
  await chrome.storage.session.set({ decisions });
}

export async function setClaiming(isAllowed: boolean): Promise<void> {
  claiming = isAllowed;
  await chrome.storage.local.set({ claiming });
}
