import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { DEFAULT_LIMITS } from '../config/limits.js';
import { errorCode, Failure } from '../lib/failure.js';
import { PendingRequests } from '../lib/pending-requests.js';
import { endTree, MarkedTree } from '../os/process-tree.js';
import type { JobPaths } from './paths.js';
import {
  type HostAnswer,
  type HostApi,
  type HostInfo,
  markerOf,
  onMessage,
  send,
} from './protocol.js';

export class HostLost extends Failure {
  constructor() {
    super('host_lost', 'The job host stopped answering. Look at the job with read_job.');
  }
}

type Result<Op extends keyof HostApi> = Awaited<ReturnType<HostApi[Op]>>;

export class HostConnection {
  readonly closed: Promise<void>;
  private readonly pending = new PendingRequests<HostAnswer>();

  constructor(
    readonly info: HostInfo,
    private readonly socket: Socket,
    private readonly answerMs: number = DEFAULT_LIMITS.hostAnswerMs,
  ) {
    onMessage<HostAnswer>(socket, (answer) => this.pending.receive(answer.serial, answer));
    this.closed = new Promise((resolve) => {
      socket.once('close', () => {
        resolve();
        this.pending.close();
      });
    });
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  async request<Op extends keyof HostApi>(
    op: Op,
    input: Parameters<HostApi[Op]>[0],
  ): Promise<Result<Op>> {
    if (!this.isOpen) await this.closed;
    const answer = await this.pending.send(
      (serial) => send(this.socket, { serial, key: this.info.key, op, input }),
      op === 'wait' ? undefined : this.answerMs,
    );
    if (!answer) throw new HostLost();
    if (answer.error) throw new Failure(answer.error.code, answer.error.message);
    return answer.result as Result<Op>;
  }

  close(): void {
    this.socket.destroy();
  }
}

/** Connects to a host. If it has died, stops what it left running and returns undefined. */
export async function connectToHost(
  paths: JobPaths,
  hostId: string,
  answerMs?: number,
): Promise<HostConnection | undefined> {
  const info = paths.hostInfo(hostId);
  if (!info) return undefined;
  const socket = connect(info.address);
  try {
    await once(socket, 'connect');
    return new HostConnection(info, socket, answerMs);
  } catch (error) {
    // A host that is just dying resets the connection; the next attempt finds it gone.
    if (errorCode(error) === 'ECONNRESET') return connectToHost(paths, hostId, answerMs);
    if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ECONNREFUSED') throw error;
  }
  // On Windows the Job Objects ended with the host.
  if (process.platform !== 'win32') {
    await endTree(new MarkedTree((marker) => marker.endsWith(markerOf('', hostId))));
    rmSync(info.address, { force: true });
  }
  rmSync(paths.hostInfoFile(hostId), { force: true });
  return undefined;
}
