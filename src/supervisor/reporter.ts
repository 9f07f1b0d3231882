import type { Log } from '../journal/log.js';

/** Reports the gateway's or the tunnel's problems. Each is shown once, however often it recurs. */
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

  /** A recovery is shown only after a problem has been shown. */
  recovered(message: string): void {
    if (this.shown.size === 0) return;
    this.shown.clear();
    this.log.info(message);
    this.show(message);
  }
}
