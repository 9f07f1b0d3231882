import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../lib/durations.js';
import { Failure, messageOf } from '../../lib/failure.js';
import { newId } from '../../lib/secrets.js';
import type { OwnersBrowser } from './sources/owners-browser.js';
import type { OfferedTab, SourceName } from './sources/source.js';
import type { Tab } from './tab.js';
import type { Tabs } from './tabs.js';

const FRESH_MS = 2 * MINUTE;

export interface ListedTab extends OfferedTab {
  id: string;
  source: SourceName;
}

interface Listing {
  at: number;
  offers: ListedTab[];
}

/** The owner's tabs that may be claimed, and what each grant was last told of them. */
export class ClaimableTabs {
  private readonly listings = new LRUCache<string, Listing>({ max: 100 });
  private readonly claiming = new Set<string>();

  constructor(
    private readonly browsers: Map<SourceName, OwnersBrowser>,
    private readonly tabs: Tabs,
  ) {}

  async list(grantId: string): Promise<{ offers: ListedTab[]; problems: string[] }> {
    const earlier = this.listings.get(grantId)?.offers ?? [];
    const offers: ListedTab[] = [];
    const problems: string[] = [];
    for (const [source, browser] of this.browsers) {
      try {
        for (const tab of await browser.list()) {
          if (this.isTaken(source, tab.key)) continue;
          const known = earlier.find((offer) => offer.source === source && offer.key === tab.key);
          offers.push({ ...tab, source, id: known?.id ?? newId('tab') });
        }
      } catch (error) {
        problems.push(`Tabs of source=${source} are missing. ${messageOf(error)}`);
      }
    }
    this.listings.set(grantId, { at: Date.now(), offers });
    return { offers, problems };
  }

  /** Takes a tab only if it still shows what the grant's listing said. */
  async claim(id: string, grantId: string): Promise<Tab> {
    const listing = this.listings.get(grantId);
    const offer = listing?.offers.find((candidate) => candidate.id === id);
    const browser = offer && this.browsers.get(offer.source);
    if (!listing || !offer || !browser || Date.now() - listing.at > FRESH_MS) {
      throw staleListing('That tab is not in a listing from the last two minutes.');
    }
    this.tabs.requireCapacity(grantId);
    const { source, key } = offer;
    const current = (await browser.list()).find((tab) => tab.key === key);
    if (!current || this.isTaken(source, key)) throw staleListing('That tab is no longer offered.');
    if (current.url !== offer.url || current.title !== offer.title) {
      throw staleListing("That tab's title or address has changed since it was listed.");
    }
    this.claiming.add(`${source} ${key}`);
    try {
      return await this.tabs.add(await browser.attach(key), { id, grantId, source, isOurs: false });
    } finally {
      this.claiming.delete(`${source} ${key}`);
    }
  }

  private isTaken(source: SourceName, key: string): boolean {
    return (
      this.claiming.has(`${source} ${key}`) ||
      this.tabs.all().some(({ origin, handle }) => origin.source === source && handle.key === key)
    );
  }
}

function staleListing(cause: string): Failure {
  return new Failure('stale_listing', `${cause} Call browser_tabs, then claim a tab from it.`);
}
