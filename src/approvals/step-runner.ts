import { type Facts, Failure, reworded } from '../lib/failure.js';
import type { Action } from './action.js';
import { APPROVAL_REQUIRED } from './gate.js';
import type { ResumePoint, ResumePoints } from './resume-points.js';

interface AskingCall extends Pick<Action, 'fingerprint'> {
  ask(reason: string): Promise<void>;
}

/**
 * Runs one call's steps in a page or window. A risky step stops the call to ask the owner. The
 * approved repeat goes on from that step, provided that it meets the same place and the same risk.
 */
export class StepRunner<Step> {
  /** How many steps have run, those of an earlier attempt included. */
  stepsDone: number;
  /** How many keys of the next step have been pressed. */
  keysDone: number;
  /** The number of the step at which a repeat went on, if it left anything out. */
  readonly resumedAt?: number;
  private place?: string;
  private risk?: string;
  /** What the owner was asked about, until this attempt has met it again. */
  private readonly approved: Pick<ResumePoint, 'place' | 'risk'>;

  /** Equal calls must take turns from here until `run` has ended. */
  constructor(
    private readonly resumePoints: ResumePoints,
    private readonly call: AskingCall,
    private readonly steps: Step[],
    private readonly subject: 'page' | 'window',
  ) {
    const earlier = resumePoints.open(call);
    this.stepsDone = earlier?.steps ?? 0;
    this.keysDone = earlier?.keys ?? 0;
    this.approved = { place: earlier?.place, risk: earlier?.risk };
    if (this.hasBegun) this.resumedAt = this.stepsDone + 1;
  }

  get remaining(): Step[] {
    return this.steps.slice(this.stepsDone);
  }

  get hasBegun(): boolean {
    return this.stepsDone > 0 || this.keysDone > 0;
  }

  /** Gives what `work` gave, or the failure that stopped it. `work` calls `forEachStep`. */
  async run<Result>(work: () => Promise<Result>): Promise<Result | Failure> {
    const outcome = await work().catch((error: unknown) => {
      if (error instanceof Failure) return error;
      throw error;
    });
    const { stepsDone: steps, keysDone: keys, place, risk } = this;
    const isWaiting = outcome instanceof Failure && outcome.code === APPROVAL_REQUIRED;
    this.resumePoints.close(this.call, isWaiting ? { steps, keys, place, risk } : undefined);
    return outcome;
  }

  async forEachStep(perform: (step: Step) => Promise<void>): Promise<void> {
    for (const step of this.remaining) {
      await perform(step);
      this.stepsDone++;
      this.keysDone = 0;
    }
  }

  /** Notes the page's address or the window's title. A repeat must begin where it had asked. */
  setPlace(place: string): void {
    if ((this.approved.place ?? place) !== place) throw this.changed();
    this.approved.place = undefined;
    this.place = place;
  }

  /** Call it before every action that could be risky, with the risk as a sentence if there is one. */
  async checkRisk(risk: string | undefined): Promise<void> {
    if ((this.approved.risk ?? risk) !== risk) throw this.changed();
    this.approved.risk = undefined;
    if (!risk) return;
    this.risk = risk;
    const isLast = this.stepsDone + 1 === this.steps.length;
    await this.call.ask(isLast ? risk : `${risk} The steps after it then run unasked.`);
  }

  /** A copy of the failure that also tells which steps have run. */
  withProgress(failure: Failure, more: { facts?: Facts; text?: string } = {}): Failure {
    const lines = [failure.message, this.describeProgress(failure), more.text];
    return reworded(failure, lines.filter(Boolean).join('\n'), more.facts);
  }

  private describeProgress({ code }: Failure): string | undefined {
    const { stepsDone, keysDone } = this;
    if (!this.hasBegun) return undefined;
    if (stepsDone === this.steps.length) return 'Every step has run.';
    const stop = `Stopped at step ${stepsDone + 1}${keysDone > 0 ? `, key ${keysDone + 1}` : ''}.`;
    return code === APPROVAL_REQUIRED
      ? `${stop} What came before has run, and the repeated call goes on from there.`
      : `${stop} What came before has run: do not send it again.`;
  }

  private changed(): Failure {
    return new Failure(
      `${this.subject}_changed`,
      `The ${this.subject} has changed since the owner was asked. Look at it, and send the steps that are still needed.`,
    );
  }
}
