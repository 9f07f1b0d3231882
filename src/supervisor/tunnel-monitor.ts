import type { Limits } from '../config/limits.js';
import { type Probe, probe, resolves } from '../health/probe.js';
import { explainProbe } from '../health/tunnel-checks.js';

const MAX_FAILED_PROBES = 3;

export interface Observation {
  /** Whether the program says that it is connected. */
  isReady: boolean;
  /** The public address, if the tunnel has one. */
  address?: string;
  justWoke: boolean;
}

export interface TunnelHealth {
  /** Undefined while the tunnel works, or is still within its time to connect. */
  problem?: string;
  replace?: boolean;
}

/** Decides whether a tunnel process must be replaced, since one can run and yet forward nothing. */
export class TunnelMonitor {
  private unreadySince?: number;
  private nextProbeAt = 0;
  private failedProbes = 0;
  private hasForwarded = false;
  private readonly startedAt = Date.now();

  constructor(
    private readonly localUrl: string,
    /** True for a quick tunnel, whose address is lost when its process ends. */
    private readonly losesAddress: boolean,
    private readonly limits: Limits,
  ) {}

  check({ isReady, address, justWoke }: Observation): Promise<TunnelHealth> {
    if (justWoke) {
      // Sleep drops connections silently, so probe now, but give the network time to return.
      this.nextProbeAt = 0;
      this.unreadySince = undefined;
    }
    if (!isReady) return this.checkUnready(address);
    this.unreadySince = undefined;
    return this.checkForwarding(address);
  }

  private async checkUnready(address: string | undefined): Promise<TunnelHealth> {
    this.unreadySince ??= Date.now();
    if (this.losesAddress && address && (await this.isOffline(address))) {
      this.unreadySince = undefined;
      return { problem: 'This computer seems to be offline. The tunnel keeps its address.' };
    }
    if (Date.now() - this.unreadySince < this.limits.replaceAfterMs) return {};
    return { problem: 'The tunnel could not connect.', replace: true };
  }

  private async checkForwarding(address: string | undefined): Promise<TunnelHealth> {
    if (!address || Date.now() < this.nextProbeAt) return {};
    const result = await this.probe(address);
    if (result.outcome === 'ok') this.hasForwarded = true;
    const isDead = result.outcome === 'silent' || result.outcome === 'no_connector';
    // A restart fixes only a dead tunnel: not DNS, a 403 or a gateway that is down.
    if (!isDead || (await this.probe(this.localUrl, address)).outcome !== 'ok') {
      this.failedProbes = 0;
      this.nextProbeAt = Date.now() + this.limits.probeEveryMs;
      return {};
    }
    // The edge takes a while to learn of a new connector.
    const isNew = !this.hasForwarded && Date.now() - this.startedAt < this.limits.replaceAfterMs;
    if (++this.failedProbes < MAX_FAILED_PROBES || isNew) return {};
    const { summary } = explainProbe(result, address, this.localUrl);
    return { problem: `The tunnel forwards nothing. ${summary}`, replace: true };
  }

  private async isOffline(address: string): Promise<boolean> {
    const { outcome } = await this.probe(address);
    if (outcome !== 'no_dns') return outcome === 'unreachable' || outcome === 'broken';
    // The name of an expired quick tunnel vanishes, but its domain does not.
    return !(await resolves(new URL(address).hostname.replace(/^[^.]+\./, '')));
  }

  private probe(address: string, issuer = address): Promise<Probe> {
    return probe(address, { issuer, timeoutMs: this.limits.probeMs });
  }
}
