import { Mutex } from 'async-mutex';
import type { Limits } from '../config/limits.js';
import type { PartStatus } from '../health/instance.js';
import { probe } from '../health/probe.js';
import { errorCode, messageOf } from '../lib/failure.js';
import { GatewayProcess } from './gateway-process.js';
import { sleepOrWake, retryDelay } from './timing.js';
import type { Reporter } from './reporter.js';

export interface GatewayPlan {
  environment: NodeJS.ProcessEnv;
  localUrl: string;
  issuer: string;
}

interface WatchdogParts {
  plan(): GatewayPlan;
  reporter: Reporter;
  limits: Limits;
  onReady(): void;
  /** Called if another program took a port while the gateway was down. */
  onPortLost(error: unknown): void;
}

/** Keeps one gateway running: replaces it when it ends or stops answering. */
export class GatewayWatchdog {
  status: PartStatus = { state: 'starting', restarts: 0 };
  /** The issuer of the gateway that last became ready. */
  issuer?: string;
  private current?: GatewayProcess;
  private retry?: NodeJS.Timeout;
  private failures = 0;
  private mode: 'running' | 'held' | 'closed' = 'running';
  private readonly mutex = new Mutex();

  constructor(private readonly parts: WatchdogParts) {}

  /** Rejects if the gateway does not start. Nothing is tried again. */
  start(): Promise<void> {
    return this.mutex.runExclusive(() => this.launch());
  }

  /** Rejects if the new gateway does not start, and goes on trying. Does nothing while held. */
  replace(graceMs: number): Promise<void> {
    return this.mutex.runExclusive(async () => {
      await this.halt(graceMs);
      await this.launch().catch((error: unknown) => {
        if (errorCode(error) === 'port_in_use') this.parts.onPortLost(error);
        else this.recover(messageOf(error));
        throw error;
      });
    });
  }

  /** Stops the gateway until `resume`. */
  async hold(graceMs: number): Promise<void> {
    if (this.mode === 'running') this.mode = 'held';
    await this.mutex.runExclusive(() => this.halt(graceMs));
    this.setStatus('down', {
      problem: 'An update stopped the gateway. If none is running, run "gatehouse restart".',
    });
  }

  resume(graceMs: number): Promise<void> {
    if (this.mode === 'held') this.mode = 'running';
    return this.replace(graceMs);
  }

  async close(graceMs: number): Promise<void> {
    this.mode = 'closed';
    await this.halt(graceMs);
    await this.mutex.waitForUnlock();
  }

  private async launch(): Promise<void> {
    if (this.mode !== 'running') return;
    const plan = this.parts.plan();
    const { reporter, limits } = this.parts;
    const gateway = new GatewayProcess(plan.environment, reporter.log, limits.gatewayStartMs);
    const { pid } = gateway.child.process;
    this.current = gateway;
    await gateway.ready;
    this.issuer = plan.issuer;
    this.setStatus('up', { pid });
    reporter.recovered('The gateway is running again.');
    this.parts.onReady();
    void this.watch(gateway, plan);
  }

  private async halt(graceMs: number): Promise<void> {
    clearTimeout(this.retry);
    const gateway = this.current;
    this.current = undefined;
    if (this.status.state === 'up') this.setStatus('starting');
    await gateway?.stop(graceMs);
  }

  private async watch(gateway: GatewayProcess, { localUrl, issuer }: GatewayPlan): Promise<void> {
    const { watchEveryMs, probeMs, replaceAfterMs, settledMs } = this.parts.limits;
    const { gone } = gateway.child;
    const startedAt = Date.now();
    // The silence is summed, not read from the clock, so that time asleep does not count.
    let silentMs = 0;
    while (!gone.aborted && silentMs < replaceAfterMs) {
      await sleepOrWake(watchEveryMs, gone);
      const { outcome } = await probe(localUrl, { issuer, timeoutMs: probeMs });
      if (this.current !== gateway) return;
      silentMs =
        outcome === 'ok' ? 0 : silentMs + watchEveryMs + (outcome === 'silent' ? probeMs : 0);
    }
    const problem = gone.aborted ? await gateway.describeEnd() : 'The gateway stopped answering.';
    await gateway.child.endWithin(0);
    if (this.current !== gateway) return;
    if (Date.now() - startedAt >= settledMs) this.failures = 0;
    this.recover(problem);
  }

  private recover(problem: string): void {
    if (this.mode !== 'running') return;
    this.setStatus('down', { problem, restarts: this.status.restarts + 1 });
    this.parts.reporter.problem(problem);
    const delay = retryDelay(++this.failures, this.parts.limits);
    // A failed attempt reports itself and schedules the next.
    this.retry = setTimeout(() => void this.replace(0).catch(() => {}), delay);
  }

  private setStatus(state: PartStatus['state'], facts: Partial<PartStatus> = {}): void {
    this.status = { state, restarts: this.status.restarts, ...facts };
  }
}
