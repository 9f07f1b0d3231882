/** A timer that can stand still. It begins that way. */
export class Countdown {
  private running?: { timer: NodeJS.Timeout; since: number };

  constructor(
    private leftMs: number,
    private readonly onZero: () => void,
  ) {}

  run(): void {
    const delayMs = Math.max(0, this.leftMs);
    this.running ??= { timer: setTimeout(this.onZero, delayMs), since: performance.now() };
  }

  halt(): void {
    if (!this.running) return;
    clearTimeout(this.running.timer);
    this.leftMs -= performance.now() - this.running.since;
    this.running = undefined;
  }
}
