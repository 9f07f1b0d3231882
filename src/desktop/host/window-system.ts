import type { Screen } from '../driver.js';

/** What the accessibility library does not tell: stacking order, displays, permissions, the lock. */
export interface WindowSystem {
  look(): Promise<Screen>;
  /** Raises a window that has no accessibility tree. */
  activate?(layerId: string): Promise<void>;
  isFocusSecure?(): Promise<boolean>;
}
