import type { VNode } from 'preact';

export interface Page {
  title: string;
  subtitle?: string;
  body: VNode;
  /** True for a page that is costly to make, and so is not refreshed by itself. */
  isStatic?: boolean;
}

export type View = (request: { id: string; query: unknown }) => Page | Promise<Page>;

export interface Views {
  all: View;
  /** The view of one item, for an address that ends with its id. */
  one?: View;
}

/** A feature's pages at `/dashboard/<path>`. Their code is loaded when they are first shown. */
export interface DashboardPage {
  path: string;
  /** The entry in the navigation bar. A new name adds an entry. */
  section: string;
  load: () => Promise<Views>;
}
