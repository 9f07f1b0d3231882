import { submit } from './actions.js';
import { hasSession, signIn } from './api.js';
import { discardEdits, keepFresh, refresh } from './live.js';
import { toast, toastError } from './toast.js';

/** The code comes in the fragment, which browsers send to no server and leave out of referrers. */
async function useLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code) {
    history.replaceState(null, '', location.pathname + location.search);
    await signIn(code).catch((error: unknown) => hasSession() || toastError(error));
  }
  await refresh();
}

async function showAddress(): Promise<void> {
  discardEdits(document.body);
  await refresh();
}

async function follow(link: HTMLAnchorElement): Promise<void> {
  history.pushState(null, '', link.href);
  await showAddress();
  scrollTo(0, 0);
  document.querySelector('h1')?.focus({ preventScroll: true });
}

function applyFilters(form: HTMLFormElement): void {
  const given = [...new FormData(form)].flatMap(([name, value]) =>
    typeof value === 'string' && value ? [[name, value]] : [],
  );
  history.pushState(null, '', `${location.pathname}?${new URLSearchParams(given)}`);
  void showAddress();
}

document.addEventListener('click', (event) => {
  if (!(event.target instanceof Element)) return;
  // The first click may have put another approval's button, or Resume, under the pointer.
  if (event.detail > 1 && event.target.closest('[data-api] button')) return event.preventDefault();
  const text = event.target.closest<HTMLElement>('[data-copy]')?.dataset.copy;
  if (text) {
    navigator.clipboard.writeText(text).then(
      () => toast('Copied.'),
      () => toast('The browser did not allow copying. Select the text instead.', true),
    );
  }
  const link = event.target.closest<HTMLAnchorElement>('a[href^="/dashboard"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  void follow(link);
});

document.addEventListener('submit', (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method === 'dialog') return;
  event.preventDefault();
  if (form.dataset.api) void submit(form, event.submitter?.textContent ?? 'Continue');
  else applyFilters(form);
});

document.addEventListener('input', ({ target }) => {
  const form = target instanceof Element ? target.closest('form') : null;
  form?.setAttribute('data-edited', '');
  if (target instanceof HTMLSelectElement && form?.role === 'search') applyFilters(form);
});

addEventListener('popstate', () => void showAddress());
addEventListener('hashchange', () => void useLink());

await useLink();
await keepFresh();
