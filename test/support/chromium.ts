import { chromium } from 'playwright-core';
import { onCleanUp } from './cleanup.js';
import { programPath } from './needs.js';

/** The owner's browser. It can resolve no name but loopback's. */
export async function launchChromium() {
  const browser = await chromium.launch({
    executablePath: programPath('chromium'),
    args: [
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
  onCleanUp(() => browser.close());
  return browser;
}
