import { SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { listProcesses, type ProcessEntry } from '../../os/process-table.js';
import type { JobPaths } from '../paths.js';
import {
  type Ending,
  type HostApi,
  type JobSpec,
  pausedRefusal,
  type Screen,
} from '../protocol.js';
import { HostedJob } from './hosted-job.js';

/** The delay is short, because an ended command's session id is trusted until the sweep. */
const SWEEP_DELAY_MS = 2 * SECOND;

/** The jobs of one host. A job stays here until the last of its processes has gone. */
export class JobTable implements HostApi {
  isClosing = false;
  private readonly jobs = new Map<string, HostedJob>();
  private isSweepDue = false;
  private isPaused = false;
  /** The jobs that each connection keeps suspended. */
  private readonly holds = new Map<object | undefined, Set<HostedJob>>();
  private lastRound: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly hostId: string,
    private readonly paths: JobPaths,
  ) {}

  get isEmpty(): boolean {
    return this.jobs.size === 0;
  }

  async start(spec: JobSpec): Promise<null> {
    if (this.isClosing) throw new Failure('not_started', 'Gatehouse is stopping. Try again later.');
    if (this.isPaused) throw pausedRefusal();
    const job = new HostedJob(spec, this.hostId, this.paths);
    this.jobs.set(spec.id, job);
    void job.ending.then(() => this.sweepSoon());
    await job.program;
    return null;
  }

  async wait({ id, untilGone }: Parameters<HostApi['wait']>[0]): Promise<Ending | null> {
    const job = this.jobs.get(id);
    if (untilGone) await job?.gone;
    return job?.ending ?? null;
  }

  async ports(): Promise<number[]> {
    return (await import('./confined-program.js')).publishedPorts();
  }

  async write({ id, text, close }: Parameters<HostApi['write']>[0]): Promise<null> {
    const job = this.jobs.get(id);
    if (!job || job.hasEnded) throw new Failure('job_ended', 'The job has ended. Start another.');
    (await job.program).write(text, close);
    return null;
  }

  async screen({ id }: { id: string }): Promise<Screen | null> {
    return (await this.jobs.get(id)?.program)?.screen?.() ?? null;
  }

  async processes({ id }: { id: string }): Promise<number[] | null> {
    return this.jobs.get(id)?.tree.members() ?? null;
  }

  async stop(
    { id, grantIds }: Parameters<HostApi['stop']>[0],
    cause: Ending['status'] = 'stopped',
  ): Promise<number> {
    const chosen = [...this.jobs.values()].filter(
      ({ spec }) => (id ?? spec.id) === spec.id && (grantIds?.includes(spec.grantId) ?? true),
    );
    const stops = chosen.map((job) => job.stop(cause));
    // One job that cannot be ended must not cut short the wait for the others.
    await Promise.allSettled(stops);
    return (await Promise.all(stops)).filter(Boolean).length;
  }

  pause({ isPaused }: { isPaused: boolean }): Promise<number> {
    this.isPaused = isPaused;
    return this.applySuspension();
  }

  hold(_nothing: object, holder?: object): Promise<number> {
    this.holds.set(holder, new Set(this.jobs.values()));
    return this.applySuspension();
  }

  async release(holder: object): Promise<void> {
    if (this.holds.delete(holder)) await this.applySuspension();
  }

  shutDown(_nothing: object, cause?: Ending['status']): Promise<number> {
    this.isClosing = true;
    return this.stop({}, cause);
  }

  /** Forgets the jobs that have ended and left nothing running. */
  async sweep(): Promise<void> {
    const ended = [...this.jobs.values()].filter((job) => job.hasEnded && job.storeEnding());
    if (ended.length === 0) return;
    const table = await processTable();
    for (const job of ended) {
      if ((await job.tree.members(table)).length > 0) continue;
      job.tree.close?.();
      job.markGone();
      this.jobs.delete(job.spec.id);
    }
  }

  /** Suspends or resumes each job, one round at a time. Returns how many have not ended. */
  private applySuspension(): Promise<number> {
    const round = this.lastRound.then(async () => {
      const jobs = [...this.jobs.values()];
      // A job that is just starting has no process to suspend yet.
      await Promise.allSettled(jobs.map(({ program }) => program));
      const table = jobs.length > 0 ? await processTable() : undefined;
      const held = new Set([...this.holds.values()].flatMap((some) => [...some]));
      await Promise.all(jobs.map((job) => job.setSuspended(this.isPaused || held.has(job), table)));
      return jobs.filter(({ hasEnded }) => !hasEnded).length;
    });
    this.lastRound = round.catch(() => undefined);
    return round;
  }

  /** The sweep is delayed, so that one read of the process table serves many short commands. */
  private sweepSoon(): void {
    if (this.isSweepDue) return;
    this.isSweepDue = true;
    setTimeout(() => {
      this.isSweepDue = false;
      this.sweep().catch(console.error);
    }, SWEEP_DELAY_MS);
  }
}

async function processTable(): Promise<ProcessEntry[] | undefined> {
  return process.platform === 'win32' ? undefined : listProcesses();
}
