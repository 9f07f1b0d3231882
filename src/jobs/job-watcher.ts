import type { JobRequest } from './launcher.js';

export interface WatchedJob {
  id: string;
  request: JobRequest;
  /** The command for display: shortened and redacted. */
  shown: string;
  client: string | null;
}

export interface JobChange {
  changeId?: string;
  /** Notes on what the recorded change misses, or may hold besides the job's own work. */
  notes: string[];
}

/** Records what jobs do to files. If it cannot, the job still runs, and `changeOf` says so. */
export interface JobWatcher {
  beforeStart(job: WatchedJob): Promise<void>;
  /** Called before a line is entered in a terminal. */
  beforeInput(jobId: string): Promise<void>;
  /** With `leavesProcesses`, what those do is a further change, which a second call ends. */
  afterEnd(jobId: string, leavesProcesses?: boolean): Promise<void>;
  changeOf(jobId: string, isRunning: boolean): Promise<JobChange>;
  recover(isRunning: (jobId: string) => boolean): void;
}
