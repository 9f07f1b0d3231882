import type { Log } from '../journal/log.js';

/** Tells the owner about one part. A problem is shown once, however often it recurs. */
export class Reporter {
  private readonly shown = new Set<string>();

  constructor(
    readonly log: Log,
    private readonly show: (message: string) => void,
  ) {}

  problem(message: string): void {
    if (this.shown.has(message)) return;
    this.shown.add(message);
    this.log.warn(message);
    this.show(message);
  }

  /** Shown only if a problem was. */
  recovered(message: string): void {
    if (this.shown.size === 0) return;
    this.shown.clear();
    this.log.info(message);
    this.show(message);
  }
}
