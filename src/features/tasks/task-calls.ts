import type { CallPath, CallResult } from '../../calls/call-path.js';
import type { Gate } from '../../approvals/gate.js';
import type { Call, Caller } from '../../calls/tool.js';
import type { Grants } from '../../grants/grants.js';
import type { Jobs } from '../../jobs/jobs.js';
import { Failure, Refusal } from '../../lib/failure.js';
import { type Observation, observeJob } from './observation.js';
import { type Invocation, startsJob } from './plan.js';
import type { TaskStore } from './store.js';
import type { Task } from './task.js';

const POLL_MS = 250;

interface Parts {
  store: TaskStore;
  calls: CallPath;
  gate: Gate;
  grants: Grants;
  jobs: Jobs;
}

/** The task that a call is made for, and the signal that halts its run. */
export interface RunContext {
  id: string;
  signal: AbortSignal;
}

interface Hooks {
  /** Just before a change begins, and only once it has been let through. */
  onBegin?(call: Call): void;
  /** The call was deferred until the owner acts, and will be made again. */
  onDeferred?(): void;
}

/** Makes a task's calls through the one call path, and does the waiting that a client would. */
export class TaskCalls {
  private readonly beginHooks = new WeakMap<Caller, (call: Call) => void>();

  constructor(private readonly parts: Parts) {
    parts.calls.beforeChange(async (call) => {
      this.beginHooks.get(call.caller)?.(call);
      return undefined;
    });
  }

  /** The task's rights at this moment. */
  callerOf(task: Task): Caller {
    const grant = this.parts.grants.findLive(task.grantId);
    if (!grant?.scopes.includes('mcp:tasks')) {
      throw new Refusal('revoked', 'Its connection was revoked, or may no longer run tasks.');
    }
    const scopes = task.scopes.filter((scope) => grant.scopes.includes(scope));
    return { grant, scopes, conversation: task.conversation ?? task.id };
  }

  /** Returns a change's result even when halted, since that must be recorded. Otherwise a halt throws. */
  async call(run: RunContext, invocation: Invocation, hooks: Hooks = {}): Promise<CallResult> {
    const { store, calls } = this.parts;
    const input = { ...invocation.arguments, ...(startsJob(invocation) && { yield_time_ms: 0 }) };
    for (;;) {
      await this.waitOutPause(run);
      const caller = this.callerOf(store.get(run.id));
      let hasBegun = false;
      this.beginHooks.set(caller, (call) => {
        if (run.signal.aborted) throw new Refusal('halted', 'The task was halted first.');
        hooks.onBegin?.(call);
        hasBegun = true;
      });
      const result = await calls.run({ caller, name: invocation.tool, input });
      const isDeferred = result.outcome === 'waiting' || result.reply.error === 'paused';
      if (isDeferred && hasBegun) hooks.onDeferred?.();
      if (isDeferred || !hasBegun) run.signal.throwIfAborted();
      if (result.outcome === 'waiting') {
        await this.waitForOwner(run, String(result.reply.facts?.approval_id));
      }
      if (isDeferred) continue;
      this.showWaiting(run);
      return result;
    }
  }

  /** Waits for a job's end, showing any approval that an agent in it waits for. */
  async follow(run: RunContext, jobId: string): Promise<Observation> {
    const { jobs, gate, store } = this.parts;
    store.update(run.id, { jobId });
    while ((await jobs.wait(jobId, 2 * POLL_MS, run.signal)).status === 'running') {
      // A pause suspends the job too.
      await this.waitOutPause(run);
      const asked = gate.approvals
        .waiting()
        .find(
          ({ id, origin }) =>
            origin === 'agent' && gate.approvals.argumentsOf(id)?.job_id === jobId,
        );
      this.showWaiting(run, asked && this.noteOn(asked.id), asked?.id);
    }
    store.update(run.id, { jobId: undefined });
    this.showWaiting(run);
    return this.observe(jobId);
  }

  observe(jobId: string): Promise<Observation> {
    const job = this.parts.jobs.get(jobId);
    return observeJob(job, this.parts.jobs.output(job));
  }

  withdrawApproval({ approvalId }: Task): void {
    const { approvals } = this.parts.gate;
    const approval = approvals.waiting().find(({ id }) => id === approvalId);
    if (approval) approvals.expire(approval);
  }

  private async waitOutPause(run: RunContext): Promise<void> {
    run.signal.throwIfAborted();
    const isPaused = (): boolean => this.parts.gate.pause.since() !== undefined;
    if (!isPaused()) return;
    const { approvalId } = this.parts.store.get(run.id);
    this.showWaiting(run, 'Gatehouse is paused. The task goes on when it resumes.', approvalId);
    await this.parts.gate.approvals.watcher.until(() => !isPaused(), run.signal);
    run.signal.throwIfAborted();
  }

  private async waitForOwner(run: RunContext, approvalId: string): Promise<void> {
    this.showWaiting(run, this.noteOn(approvalId), approvalId);
    const state = await this.parts.gate.waitForDecision(approvalId, run.signal);
    run.signal.throwIfAborted();
    // Asking again automatically would notify the owner every hour, for ever.
    if (state === 'expired') {
      throw new Failure('approval_expired', 'An approval expired. Run the task to ask again.');
    }
  }

  private noteOn(approvalId: string): string {
    const { gate } = this.parts;
    const { reason } = gate.approvals.get(approvalId);
    return `It needs the owner's approval. ${reason} They decide at ${gate.linkTo(approvalId)} or with "gatehouse approve ${approvalId}"; the task then goes on by itself.`;
  }

  /** With no note, the task is running again. */
  private showWaiting(run: RunContext, note?: string, approvalId?: string): void {
    if (run.signal.aborted) return;
    const task = this.parts.store.get(run.id);
    if (task.note === note && task.approvalId === approvalId) return;
    if (task.approvalId !== approvalId) this.withdrawApproval(task);
    this.parts.store.update(run.id, { status: note ? 'waiting' : 'running', note, approvalId });
  }
}
