import { notify, stayConnected } from './connection.js';
import { commands, detachFrom, offerPopup, releaseAll, stateOf, takeBack } from './control.js';
import { noteDownload } from './downloads.js';
import { mark } from './marks.js';
import { handleOwnerRequest, type OwnerRequest } from './owner-requests.js';
import { decide, loadSharing } from './sharing.js';
import { unblockAll } from './new-tabs.js';

const ready = Promise.all([loadSharing(), unblockAll()]);

chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
  if (method === 'Page.downloadWillBegin') noteDownload(params as { guid: string; url: string });
  notify({ method: 'event', params: { key: String(tabId), method, params, sessionId } });
});

chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
  if (tabId === undefined) return;
  // The owner pressed Cancel on Chrome's own "started debugging" bar.
  void ready.then(() => (reason === 'canceled_by_user' ? takeBack(tabId) : detachFrom(tabId)));
});

chrome.webNavigation.onCreatedNavigationTarget.addListener(({ sourceTabId, tabId }) => {
  offerPopup(sourceTabId, tabId);
});

// Chrome clears a tab's badge whenever the tab loads a page.
chrome.tabs.onUpdated.addListener((tabId, { status }) => {
  void ready.then(async () => {
    if (status && stateOf(tabId) !== 'private') await mark(tabId, stateOf(tabId));
  });
});

chrome.tabs.onRemoved.addListener((tabId) => void ready.then(() => decide(tabId, undefined)));

chrome.runtime.onMessage.addListener((request: OwnerRequest, _sender, respond) => {
  void ready.then(() => handleOwnerRequest(request)).then(respond);
  return true;
});

// These only wake the worker, which connects as it starts.
chrome.runtime.onStartup.addListener(() => undefined);
chrome.alarms.onAlarm.addListener(() => undefined);
void chrome.alarms.create('reconnect', { periodInMinutes: 0.5 });

void ready.then(() => stayConnected(commands, () => void releaseAll()));
