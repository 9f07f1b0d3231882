import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, Client, Tool as ListedTool } from '@modelcontextprotocol/client';
import type { Limits } from '../../config/limits.js';
import type { Call } from '../../calls/tool.js';
import { MINUTE, SECOND } from '../../lib/durations.js';
import { Failure, messageOf, UnknownOutcome, asUnknownOutcome } from '../../lib/failure.js';
import type { ServerRules } from '../../policy/schema.js';
import type { Catalogue } from './catalogue.js';
import { connect } from './connection.js';
import { type Arguments, type Declarations, declareTools } from './declarations.js';

/** JSON-RPC's codes for a request that was not understood. After any other, the tool may have run. */
const REJECTED_UNRUN = [-32_700, -32_600, -32_601, -32_602];

/** One entry under `servers:`. It starts when first needed, and again after it has ended. */
export class MountedServer {
  /** Why the last start failed, until one succeeds. */
  fault?: string;
  private client?: Client;
  private starting?: Promise<void>;
  private patience?: Promise<void>;
  private declarations?: Promise<Declarations>;
  private failures = 0;
  private retryAt = 0;
  private readonly closing = new AbortController();

  constructor(
    readonly name: string,
    readonly rules: ServerRules,
    private readonly catalogue: Catalogue,
    private readonly environment: () => Promise<Record<string, string>>,
    private readonly limits: Limits,
  ) {
    const remembered = catalogue.read();
    if (remembered) this.declarations = declareTools(this, remembered);
  }

  get isConnected(): boolean {
    return this.client !== undefined;
  }

  /** The tools last seen, without starting anything. */
  async known(): Promise<Declarations> {
    return this.declarations ?? { tools: [], leftOut: [] };
  }

  /** The tools for a listing, which waits only for a server that has never been seen. */
  async listed(): Promise<Declarations> {
    const started = this.startBriefly();
    if (!this.declarations) await started;
    return this.known();
  }

  /** Starts the server if need be, but does not wait for a slow one. */
  async startBriefly(): Promise<void> {
    this.patience ??= sleep(this.limits.serverListingMs, undefined, { ref: false });
    await Promise.race([this.start(), this.patience]);
  }

  /** Settles once the server is connected or has a `fault`. */
  async start(): Promise<void> {
    if (this.client || Date.now() < this.retryAt) return;
    this.starting ??= this.open().finally(() => (this.starting = undefined));
    await this.starting;
  }

  async connected(): Promise<Client> {
    await this.start();
    if (this.client) return this.client;
    throw new Failure(
      'server_unavailable',
      `The server "${this.name}" did not start, so nothing was done. The owner can see why with "gatehouse doctor".`,
    );
  }

  /** A failed call is never retried, because the server may have acted before it failed. */
  async call(
    tool: string,
    input: Arguments,
    { signal }: Pick<Call, 'signal'>,
  ): Promise<CallToolResult> {
    const client = await this.connected();
    const { ProtocolError } = await import('@modelcontextprotocol/client');
    try {
      return await client.callTool({ name: tool, arguments: input }, { signal });
    } catch (error) {
      if (error instanceof ProtocolError) {
        const failure = new Failure('server_error', error.message);
        throw REJECTED_UNRUN.includes(error.code) ? failure : asUnknownOutcome(failure);
      }
      void this.dropIfDead(client);
      throw new UnknownOutcome(
        'server_lost',
        `The server "${this.name}" did not answer (${messageOf(error)}). The call may have taken effect: check before repeating it.`,
      );
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.starting;
    await this.client?.close();
  }

  private async open(): Promise<void> {
    try {
      const { client, tools } = await connect(this.rules, {
        signal: this.closing.signal,
        timeoutMs: this.limits.serverStartMs,
        environment: this.environment,
        onToolsChanged: (changed) => this.learn(changed),
      });
      client.onclose = () => this.forget(client);
      this.client = client;
      this.fault = undefined;
      this.failures = 0;
      this.learn(tools);
    } catch (error) {
      this.fault = messageOf(error);
      this.retryAt = Date.now() + Math.min(SECOND * 2 ** this.failures++, MINUTE);
    }
  }

  private learn(tools: ListedTool[]): void {
    this.declarations = declareTools(this, tools);
    this.catalogue.write(tools);
  }

  /** Closes the connection only for a hung server or a lost session, since other calls share it. */
  private async dropIfDead(client: Client): Promise<void> {
    try {
      await client.listTools(undefined, {
        cacheMode: 'bypass',
        timeout: this.limits.serverListingMs,
      });
    } catch {
      this.forget(client);
      await client.close().catch(() => {});
    }
  }

  private forget(client: Client): void {
    if (this.client !== client) return;
    this.client = undefined;
    // Otherwise the next health check would report the server as slow without waiting for it.
    this.patience = undefined;
  }
}
