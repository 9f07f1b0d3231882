import type { Finding } from '../../health/registry.js';
import { Failure } from '../../platform/failure.js';
import { EXTENSION_PATH, readPairingKey } from '../../tools/browser/extension/pairing.js';
import { findBrowser } from '../../tools/browser/sources/installed-browser.js';
import { SECOND } from '../../platform/durations.js';
import { ExtensionLink } from '../../tools/browser/extension/extension-link.js';
import type { Core } from '../core.js';

/** What must be there before the browser tools load: the extension's way in, and the health check. */
export function addBrowserLink(core: Core): ExtensionLink {
  const { settings, lifecycle } = core;
  const extension = new ExtensionLink(settings.home);
  core.upgrades.set(EXTENSION_PATH, (request, socket, head) => {
    extension.upgrade(request, socket, head).catch(() => socket.destroy());
  });
  lifecycle.every(2 * SECOND, () => {
    const key = readPairingKey(settings.home);
    if (key) core.redactor.protect(key);
    extension.dropUnlessPairedBy(key);
  });
  core.health.add({ name: 'browser', run: () => checkBrowser(settings.BROWSER_PATH) });
  return extension;
}

/** A browser is optional, so only one that the owner named and is missing is a warning. */
function checkBrowser(configured: string | undefined): Finding {
  const browser = findBrowser(configured);
  if (!(browser instanceof Failure))
    return { state: 'ok', summary: `The browser tools use ${browser}.` };
  return {
    state: configured ? 'warning' : 'ok',
    summary: 'The browser tools have no browser of their own.',
    fix: browser.message,
  };
}
