import { startGateway } from '../../src/gateway/gateway.js';
import type { Wiring } from '../../src/lib/public-network.js';
import { onCleanUp } from './cleanup.js';
import { createSite, type Site, type SiteOptions } from './site.js';

export async function serveInProcess(site: Site, wiring?: Wiring) {
  const gateway = await startGateway(site.settings, wiring);
  onCleanUp(() => gateway.stop());
  return gateway.core;
}

/** The gateway inside the test's own process, where a faked `Date` or a stub network reaches it. */
export async function startInProcess(options: SiteOptions & { wiring?: Wiring } = {}) {
  const site = await createSite(options);
  return { ...site, core: await serveInProcess(site, options.wiring) };
}
