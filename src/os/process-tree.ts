import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, Failure } from '../lib/failure.js';
import { listProcesses, type ProcessEntry } from './process-table.js';

const POLITE_MS = 3000;
const FORCED_MS = 10_000;
const POLL_MS = 50;

/** Every process that a command has started, however it detached itself. */
export interface ProcessTree {
  /** The ids of the processes that are alive now. */
  members(table?: ProcessEntry[]): Promise<number[]>;
  askToEnd(members: number[]): void;
  kill(members: number[]): void;
  /** Called when the first process starts, and with nothing when it ends. */
  setLeader?(pid?: number): void;
  close?(): void;
}

/** Politely, then by force. It returns only once nothing is left. */
export async function endTree(tree: ProcessTree): Promise<void> {
  let members = await tree.members();
  tree.askToEnd(members);
  const askedAt = performance.now();
  while (members.length > 0) {
    await sleep(POLL_MS);
    members = await tree.members();
    if (members.length === 0) return;
    const waited = performance.now() - askedAt;
    if (waited > POLITE_MS) tree.kill(members);
    if (waited > POLITE_MS + FORCED_MS) {
      throw new Failure(
        'still_running',
        `Process ${members.join(', ')} could not be ended. It may run as another user; the owner can end it.`,
      );
    }
  }
}

/**
 * A tree on Linux or macOS: the processes that carry its marker or were seen in it before, with
 * their descendants and the sessions that they lead. An id alone never makes a process a member.
 */
export class MarkedTree implements ProcessTree {
  private known = new Set<string>();
  private leader?: number;
  /** The session of a leader that has just ended. It is trusted for one more look. */
  private leftSession?: number;

  constructor(
    private readonly isOurs: (marker: string) => boolean,
    private readonly politeSignals: NodeJS.Signals[] = ['SIGTERM'],
  ) {}

  setLeader(pid?: number): void {
    this.leftSession = this.leader;
    this.leader = pid;
  }

  async members(table?: ProcessEntry[]): Promise<number[]> {
    const entries = (table ?? (await listProcesses())).filter(({ pid }) => pid !== process.pid);
    const isReused = entries.some(({ pid }) => pid === this.leftSession);
    const session = this.leader ?? (isReused ? undefined : this.leftSession);
    this.leftSession = undefined;

    const members = new Set(
      entries.filter(
        (entry) =>
          entry.pid === this.leader ||
          entry.session === session ||
          this.known.has(entry.identity) ||
          (entry.marker !== undefined && this.isOurs(entry.marker)),
      ),
    );
    for (const { pid } of members) {
      for (const entry of entries) {
        if (entry.parent === pid || entry.session === pid) members.add(entry);
      }
    }
    this.known = new Set([...members].map(({ identity }) => identity));
    return [...members].map(({ pid }) => pid);
  }

  askToEnd(members: number[]): void {
    for (const signal of this.politeSignals) signalEach(members, signal);
    signalEach(members, 'SIGCONT');
  }

  kill(members: number[]): void {
    signalEach(members, 'SIGKILL');
  }
}

function signalEach(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      // It has gone already, or it will be reported as a survivor.
      if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
    }
  }
}
