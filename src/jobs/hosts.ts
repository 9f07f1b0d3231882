import { Failure } from '../lib/failure.js';
import { buildId } from '../lib/install.js';
import { connectToHost, type HostConnection, HostLost } from './host-connection.js';
import type { JobPaths } from './paths.js';
import { startHost } from './start-host.js';

/** The gateway's connections to its own job host, and to older ones that still have jobs. */
export class Hosts {
  isClosed = false;
  private readonly connections = new Map<string, Promise<HostConnection | undefined>>();
  private build?: string;
  private own?: Promise<HostConnection>;

  constructor(
    private readonly paths: JobPaths,
    private readonly answerMs: number,
  ) {}

  /** Returns the shared connection to a host, or undefined if the host has gone. */
  connect(hostId: string): Promise<HostConnection | undefined> {
    if (this.isClosed) throw new Failure('stopping', 'Gatehouse is stopping. Try again shortly.');
    let connection = this.connections.get(hostId);
    if (!connection) {
      connection = connectToHost(this.paths, hostId, this.answerMs);
      this.connections.set(hostId, connection);
      whenClosed(connection, () => this.connections.delete(hostId));
    }
    return connection;
  }

  /** The host for new jobs, started if there is none. */
  current(): Promise<HostConnection> {
    if (!this.own) {
      this.own = this.findOrStart();
      whenClosed(this.own, () => (this.own = undefined));
    }
    return this.own;
  }

  /** Closes the connections. The hosts and their jobs keep running. */
  async close(): Promise<void> {
    this.isClosed = true;
    for (const result of await Promise.allSettled(this.connections.values())) {
      if (result.status === 'fulfilled') result.value?.close();
    }
  }

  private async findOrStart(): Promise<HostConnection> {
    for (const info of this.paths.allHostInfo()) {
      const host = await this.connect(info.id);
      if (host && info.build === (this.build ??= buildId())) return host;
    }
    const host = await this.connect(await startHost(this.paths));
    if (!host) throw new HostLost();
    return host;
  }
}

function whenClosed(connection: Promise<HostConnection | undefined>, forget: () => void): void {
  connection.then((host) => (host ? host.closed.then(forget) : forget()), forget);
}
