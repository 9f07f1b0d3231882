import { join } from 'node:path';
import { SECOND } from '../../platform/durations.js';
import { browserAct } from '../../tools/browser/browser-act.js';
import { browserControl } from '../../tools/browser/browser-control.js';
import { browserEvaluate } from '../../tools/browser/browser-evaluate.js';
import { browserSnapshot } from '../../tools/browser/browser-snapshot.js';
import { browserTabs } from '../../tools/browser/browser-tabs.js';
import type { ExtensionLink } from '../../tools/browser/extension/extension-link.js';
import { Offers } from '../../tools/browser/offers.js';
import { SiteGuard } from '../../tools/browser/site-guard.js';
import { EndpointLink } from '../../tools/browser/sources/endpoint.js';
import { OwnersBrowser } from '../../tools/browser/sources/owners-browser.js';
import { Profile } from '../../tools/browser/sources/profile.js';
import type { Source, SourceName } from '../../tools/browser/sources/source.js';
import { Tabs } from '../../tools/browser/tabs.js';
import type { Core } from '../core.js';
import type { ChangesFeature } from './changes.js';

export function addBrowser(
  core: Core,
  { changes }: ChangesFeature,
  extension: ExtensionLink,
): void {
  const { settings, lifecycle } = core;
  const guard = new SiteGuard(settings, core.policy);
  const profile = new Profile(settings, guard);
  const owners = new Map<SourceName, OwnersBrowser>([
    ['chrome', new OwnersBrowser(extension, guard)],
  ]);
  if (settings.BROWSER_ENDPOINT) {
    const downloads = join(settings.home.root, 'browser', 'downloads');
    const endpoint = new EndpointLink(settings.BROWSER_ENDPOINT, downloads);
    owners.set('endpoint', new OwnersBrowser(endpoint, guard));
    lifecycle.onStop(() => endpoint.close());
  }
  const sources = new Map<SourceName, Source>([['profile', profile], ...owners]);
  const available = (): SourceName[] =>
    [...sources.keys()].filter((name) => name !== 'chrome' || extension.isConnected);

  const isLive = (grantId: string): boolean => core.grants.findLive(grantId) !== undefined;
  const tabs = new Tabs({ profile, guard, isLive });
  const offers = new Offers(owners, tabs);
  core.toolbox.add(
    browserTabs(tabs, offers, available),
    browserControl({ tabs, offers, guard, sources }),
    browserSnapshot(tabs, core.redactor),
    browserAct(tabs, core.bookmarks, changes),
    browserEvaluate(tabs),
  );

  core.releases.onRevoked((grantId) => tabs.releaseGrant(grantId));
  lifecycle.every(5 * SECOND, () => tabs.sweep());
  lifecycle.onStop(() => tabs.stop());
}
