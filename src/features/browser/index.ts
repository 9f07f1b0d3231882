import type { Finding } from '../../health/registry.js';
import { SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import type { Feature } from '../feature.js';
import { ExtensionLink } from './extension/extension-link.js';
import { EXTENSION_PATH, readPairingKey } from './extension/pairing.js';
import { findBrowser } from './sources/installed-browser.js';

export const browserFeature: Feature = (services) => {
  const { settings, lifecycle, redactor } = services;
  // The extension connects whether or not the browser tools have been loaded.
  const extension = new ExtensionLink(settings.home);
  lifecycle.every(2 * SECOND, () => {
    const key = readPairingKey(settings.home);
    if (key) redactor.protect(key);
    extension.dropUnlessPairedBy(key);
  });

  return {
    tools: [
      {
        scopes: ['mcp:browser'],
        load: async () => (await import('./tools.js')).browserTools(services, extension),
      },
    ],
    checks: [{ name: 'browser', run: () => checkBrowser(settings.BROWSER_PATH) }],
    sockets: {
      [EXTENSION_PATH]: (request, socket, head) => {
        extension.upgrade(request, socket, head).catch(() => socket.destroy());
      },
    },
  };
};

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
