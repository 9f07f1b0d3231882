type Work = () => unknown;

/** What runs when the gateway starts, now and then while it runs, and when it stops. */
export class Lifecycle {
  private readonly starts: Work[] = [];
  private readonly stops: Work[] = [];
  private hasStarted = false;

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Runs after the ports are bound, which only one gateway can do, and before any request is served. */
  onStart(work: Work): void {
    this.starts.push(work);
  }

  /** Runs in reverse order of registration. */
  onStop(work: Work): void {
    this.stops.unshift(work);
  }

  /** Runs housekeeping soon after the start, then at each interval. A failure is logged, not fatal. */
  every(intervalMs: number, work: (stopping: AbortSignal) => unknown): void {
    const begin = (): void => {
      let running: Promise<void> | undefined;
      const stopping = new AbortController();
      const run = (): void => {
        running ??= this.attempt(() => work(stopping.signal)).finally(() => (running = undefined));
      };
      const timers = [setTimeout(run, 1000), setInterval(run, intervalMs)];
      this.onStop(() => {
        timers.forEach(clearTimeout);
        stopping.abort();
        return running;
      });
    };
    if (this.hasStarted) begin();
    else this.onStart(begin);
  }

  async start(): Promise<void> {
    for (const work of this.starts) await work();
    this.hasStarted = true;
  }

  async stop(): Promise<void> {
    for (const work of this.stops.splice(0)) await this.attempt(work);
  }

  private async attempt(work: Work): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.onError(error);
    }
  }
}
