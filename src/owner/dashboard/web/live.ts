import { ApiError, forgetSession, hasSession, send } from './api.js';
import morphdom from './morphdom.js';

const INTERVAL_MS = 1500;

interface View {
  title: string;
  html: string;
  isLive: boolean;
}

let shown: View | undefined;
let latestRequest = 0;

/** Fetches the page that the address names, and changes only the parts that differ. */
export async function refresh(): Promise<void> {
  const request = ++latestRequest;
  const path = location.pathname.replace(/^\/dashboard\/?/, '');
  try {
    const response = hasSession() && (await send('GET', `/api/views/${path}${location.search}`));
    const view = response ? ((await response.json()) as View) : undefined;
    if (request !== latestRequest) return;
    show(view);
    reveal('#offline', false);
  } catch (error) {
    if (request !== latestRequest) return;
    if (error instanceof ApiError && error.status === 401) {
      forgetSession();
      show(undefined);
    } else reveal('#offline', true);
  }
}

export async function keepFresh(): Promise<never> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    if (!document.hidden && shown?.isLive !== false) await refresh();
  }
}

/** Lets the next refresh overwrite the forms that were being edited. */
export function discardEdits(within: Element): void {
  for (const form of [within, ...within.querySelectorAll('form')]) {
    form.removeAttribute('data-edited');
  }
  if (shown) shown.html = '';
}

function show(view: View | undefined): void {
  const app = document.querySelector('#app');
  reveal('#signed-out', !view);
  if (!view) app?.replaceChildren();
  else if (app && view.html !== shown?.html) {
    document.title = view.title;
    const log = app.querySelector('.log');
    const isFollowing = !log || log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    morphdom(app, `<div id="app">${view.html}</div>`, { onBeforeElUpdated: mayUpdate });
    if (isFollowing) app.querySelector('.log')?.scrollTo(0, Number.MAX_SAFE_INTEGER);
  }
  shown = view;
}

/** Leaves alone what the owner is typing, and keeps open what they opened. */
function mayUpdate(current: HTMLElement, next: HTMLElement): boolean {
  if (current instanceof HTMLDetailsElement) next.toggleAttribute('open', current.open);
  return !current.hasAttribute('data-edited');
}

function reveal(selector: string, isVisible: boolean): void {
  document.querySelector(selector)?.toggleAttribute('hidden', !isVisible);
}
