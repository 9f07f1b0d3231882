import { Mutex } from 'async-mutex';
import { DEFAULT_LIMITS, type Limits } from '../config/limits.js';
import { loadSettings, secretSettingValues, type Settings } from '../config/settings.js';
import type { InstanceStatus } from '../health/instance.js';
import { type OpenLog, openLog } from '../journal/log.js';
import { Redactor } from '../journal/redactor.js';
import { proxyEnvironment } from '../os/environment.js';
import { PolicyFile } from '../policy/policy-file.js';
import { GatewayWatchdog, type GatewayPlan } from './gateway-watchdog.js';
import { Reporter } from './reporter.js';
import { TunnelWatchdog } from './tunnel-watchdog.js';
import { chooseProvider } from './tunnels/choose.js';
import type { TunnelProvider } from './tunnels/provider.js';

/** A restart replaces the tunnel only if one of these changed. */
const TUNNEL_SETTINGS = [
  'PORT',
  'ADMIN_PORT',
  'PUBLIC_URL',
  'TUNNEL',
  'TUNNEL_TOKEN',
  'TUNNEL_CONFIG',
  'CLOUDFLARED_PATH',
  'OPENAI_TUNNEL_ID',
  'OPENAI_API_KEY',
  'TUNNEL_CLIENT_PATH',
] as const;

export interface SupervisorOptions {
  /** The process's environment, with the command line's options added as settings. */
  environment: NodeJS.ProcessEnv;
  show(message: string): void;
  /** Called once a quick tunnel has an address and the gateway answers at it. */
  onAddress(address: string, isReplacement: boolean): void;
  /** Called when the supervisor cannot continue. */
  onFatal(error: unknown): void;
  limits?: Limits;
}

/** Runs the gateway and the tunnel, and keeps each alive without disturbing the other. */
export class Supervisor {
  private settings: Settings;
  private provider?: TunnelProvider;
  private quickAddress?: string;
  private tunnel?: TunnelWatchdog;
  private isClosed = false;
  private readonly gateway: GatewayWatchdog;
  private readonly redactor = new Redactor();
  private readonly logFile: OpenLog;
  private readonly mutex = new Mutex();

  constructor(private readonly options: SupervisorOptions) {
    this.settings = this.readSettings();
    this.provider = chooseProvider(this.settings);
    this.logFile = openLog('supervisor', this.settings, this.redactor);
    this.gateway = new GatewayWatchdog({
      plan: () => this.planGateway(),
      reporter: this.newReporter(),
      limits: this.settings.limits,
      // The tunnel opens only once the gateway holds the port that it leads to.
      onReady: () => this.openTunnel(),
      // The tunnel would otherwise publish whichever program took the port.
      onPortLost: (error) => options.onFatal(error),
    });
  }

  start(): Promise<void> {
    return this.gateway.start();
  }

  status(): InstanceStatus {
    return {
      command: 'start',
      pid: process.pid,
      issuer: this.gateway.issuer ?? this.planGateway().issuer,
      tunnelKind: this.settings.TUNNEL,
      gateway: this.gateway.status,
      tunnel: this.tunnel?.status,
    };
  }

  /** Reads the settings again. Bad ones are refused before anything is stopped. */
  restart(withTunnel: boolean): Promise<void> {
    return this.mutex.runExclusive(async () => {
      const settings = this.readSettings();
      const provider = chooseProvider(settings);
      new PolicyFile(settings).current();
      if (withTunnel || TUNNEL_SETTINGS.some((name) => settings[name] !== this.settings[name])) {
        await this.tunnel?.close();
        this.tunnel = undefined;
        this.quickAddress = undefined;
      }
      this.settings = settings;
      this.provider = provider;
      await this.gateway.resume(this.settings.limits.restartGraceMs);
    });
  }

  hold(now: boolean): Promise<void> {
    const { updateNowGraceMs, restartGraceMs } = this.settings.limits;
    return this.gateway.hold(now ? updateNowGraceMs : restartGraceMs);
  }

  resume(): Promise<void> {
    return this.gateway.resume(this.settings.limits.stopGraceMs);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([this.gateway.close(this.settings.limits.stopGraceMs), this.tunnel?.close()]);
    await this.logFile.close();
  }

  private readSettings(): Settings {
    const { environment, limits = DEFAULT_LIMITS } = this.options;
    return { ...loadSettings(environment), limits };
  }

  private openTunnel(): void {
    const { settings, provider, redactor } = this;
    if (!provider || this.tunnel || this.isClosed) return;
    redactor.protect(...secretSettingValues(settings));
    this.tunnel = new TunnelWatchdog({
      settings,
      provider,
      redactor,
      proxy: proxyEnvironment(this.options.environment),
      reporter: this.newReporter(),
      onAddress: (address) => this.moveTo(address),
    });
  }

  /** The address is the OAuth issuer, which is fixed at start, so the gateway is restarted. */
  private async moveTo(address: string): Promise<void> {
    const isReplacement = this.quickAddress !== undefined;
    this.quickAddress = address;
    this.logFile.log.info({ address }, 'The quick tunnel has a new address');
    // The gateway's watchdog reports a failure and retries.
    await this.gateway.replace(this.settings.limits.stopGraceMs).catch(() => {});
    if (!this.isClosed) this.options.onAddress(address, isReplacement);
  }

  /** The settings that the tunnel depends on are pinned, so that an edit of `.env` waits for `restart`. */
  private planGateway(): GatewayPlan {
    const { PORT, ADMIN_PORT, TUNNEL, localUrl } = this.settings;
    const issuer = TUNNEL === 'quick' ? (this.quickAddress ?? localUrl) : this.settings.issuer;
    const environment = {
      ...this.options.environment,
      GATEHOUSE_PORT: String(PORT),
      GATEHOUSE_ADMIN_PORT: String(ADMIN_PORT),
      GATEHOUSE_TUNNEL: TUNNEL,
      GATEHOUSE_PUBLIC_URL: issuer === localUrl ? '' : issuer,
    };
    return { environment, localUrl, issuer };
  }

  private newReporter(): Reporter {
    return new Reporter(this.logFile.log, (message) => this.options.show(message));
  }
}
