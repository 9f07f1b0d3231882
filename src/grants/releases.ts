import type { Grants } from './grants.js';

type Release = (grantId: string) => void | Promise<void>;

/**
 * Ends what a revoked grant left running. It works from the database, so it also covers
 * revocations by the command line and those made while the gateway was down.
 */
export class Releases {
  private readonly releases: Release[] = [];
  private sweeping?: Promise<void>;

  constructor(private readonly grants: Grants) {}

  /** A release that throws is tried again at the next sweep, so it must be safe to repeat. */
  onRevoked(release: Release): void {
    this.releases.push(release);
  }

  sweep(): Promise<void> {
    this.sweeping ??= this.releaseAll().finally(() => {
      this.sweeping = undefined;
    });
    return this.sweeping;
  }

  private async releaseAll(): Promise<void> {
    const errors: unknown[] = [];
    for (const grantId of this.grants.unreleased()) {
      try {
        await Promise.all(this.releases.map(async (release) => release(grantId)));
        this.grants.markReleased(grantId);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }
}
