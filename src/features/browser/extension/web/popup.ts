import type { Overview, OwnerRequest, ShownTab } from './owner-requests.js';
import type { TabState } from './sharing.js';

const REFRESH_MS = 1000;

const WORDING: Record<TabState, { state: string; button: string }> = {
  private: { state: 'Not shared', button: 'Share' },
  shared: { state: 'Shared, not in use', button: 'Stop sharing' },
  controlled: { state: 'Under control', button: 'Take back' },
};

let shown = '';

function part(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The popup has no #${id}.`);
  return element;
}

function create(tag: string, className: string, ...content: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...content);
  return element;
}

function rowOf({ id, title, state, isWebPage }: ShownTab): HTMLElement {
  const isPrivate = state === 'private';
  const isOutOfReach = isPrivate && !isWebPage;
  const note = isOutOfReach ? 'Only web pages can be shared' : WORDING[state].state;
  const text = create(
    'div',
    '',
    create('p', 'title', title),
    create('p', state === 'controlled' ? 'controlled' : 'quiet', note),
  );
  if (isOutOfReach) return create('li', '', text);
  const button = create('button', isPrivate ? '' : 'stop', WORDING[state].button);
  button.addEventListener('click', () => {
    void send({ type: isPrivate ? 'share' : 'takeBack', tabId: id });
  });
  return create('li', '', text, button);
}

async function send(request: OwnerRequest): Promise<void> {
  const overview = await chrome.runtime.sendMessage<OwnerRequest, Overview>(request);
  const [active] = await chrome.tabs.query({ active: true, currentWindow: true });
  // Drawing the same thing again would take the keyboard focus away.
  const showing = JSON.stringify([overview, active?.id]);
  if (showing === shown) return;
  shown = showing;

  const others = overview.tabs.filter(({ id, state }) => id !== active?.id && state !== 'private');
  part('status').textContent = overview.connection;
  part('current').replaceChildren(
    ...overview.tabs.filter(({ id }) => id === active?.id).map(rowOf),
  );
  part('others').replaceChildren(...others.map(rowOf));
  part('more').hidden = others.length === 0;
  claiming.checked = overview.claiming;
}

const claiming = part('claiming') as HTMLInputElement;
claiming.addEventListener('change', () => {
  void send({ type: 'claiming', isAllowed: claiming.checked });
});
setInterval(() => void send({ type: 'look' }), REFRESH_MS);
void send({ type: 'look' });
