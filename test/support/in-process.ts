import { startGateway } from '../../src/gateway/gateway.js';
import type { Wiring } from '../../src/lib/public-network.js';
import { onCleanUp } from './cleanup.js';
import { createSite, type SiteOptions } from './site.js';

/** The gateway inside the test's own process, where a faked `Date` or a stub network reaches it. */
export async function startInProcess(options: SiteOptions & { wiring?: Wiring } = {}) {
  const site = await createSite(options);
  const gateway = await startGateway(site.settings, options.wiring);
  onCleanUp(() => gateway.stop());
  return { ...site, core: gateway.core };
}
