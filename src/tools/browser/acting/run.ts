import type { Locator } from 'playwright-core';
import type { Call } from '../../../calls/tool.js';
import { type Facts, Failure } from '../../../platform/failure.js';
import { locate, namesElement, requireCurrent } from '../locate.js';
import { NAVIGATION_TIME_MS, settle } from '../navigation.js';
import { explainPageError } from '../page-errors.js';
import type { Pause, Tab } from '../tab.js';
import { poll, timeUntil, within } from '../waiting.js';
import { ACTIONS, type StepContext } from './actions.js';
import { riskOf } from './risk.js';
import { type Action, type Step, targetOf } from './steps.js';

const STEP_TIME_MS = 8000;
/** Kept back from the call's time, to look at what changed. */
const REPORT_TIME_MS = 8000;
/** Lets Playwright's own, more telling, timeout come first. */
const GRACE_MS = 1000;

/** These work on a page that is out of reach, since they are the way off it. */
const LEAVES_PAGE: readonly Action[] = ['navigate', 'back', 'reload'];
const IS_SLOW: readonly Action[] = [...LEAVES_PAGE, 'download', 'upload', 'type'];
const MAY_SUBMIT: readonly Action[] = ['click', 'press'];
const SETS_NOTHING_OFF: readonly Action[] = ['wait', 'fill', 'download'];

/** One call's steps, run in order until one fails. */
export class Run {
  /** A line for each step that has run. */
  readonly lines: string[] = [];
  readonly facts: Facts = {};
  private readonly deadline: number;
  private readonly pause: Pause | undefined;

  constructor(
    private readonly tab: Tab,
    private readonly call: Call,
    private readonly changes: StepContext['changes'],
  ) {
    this.deadline = call.deadline - REPORT_TIME_MS;
    this.pause = tab.pauses.get(call.fingerprint());
    tab.pauses.delete(call.fingerprint());
  }

  /** Gives the failure that stopped it, if one did. */
  async perform(steps: Step[]): Promise<Failure | undefined> {
    try {
      this.skipEarlierSteps(steps);
      const remaining = steps.slice(this.lines.length);
      await this.checkReferences(remaining);
      for (const step of remaining) {
        const detail = await this.performStep(step, steps.length);
        this.lines.push(`${this.lines.length + 1}. ${step.action}: ${detail || 'done'}`);
      }
      // A click that led to a blocked page has run, and the call has failed all the same.
      return this.tab.blocked;
    } catch (error) {
      return explainPageError(error, this.tab);
    }
  }

  /** An approved call is repeated whole, but what came before the question must not run twice. */
  private skipEarlierSteps(steps: Step[]): void {
    if (!this.pause) return;
    for (const [index, { action }] of steps.slice(0, this.pause.nextStep).entries()) {
      this.lines.push(`${index + 1}. ${action}: done before the approval, not repeated`);
    }
    if (this.pause.url !== this.tab.page.url()) throw changedSinceAsked();
  }

  private async checkReferences(steps: Step[]): Promise<void> {
    const refs = steps.flatMap(({ ref, to, gone }) =>
      gone ? [] : [ref ?? [], to?.ref ?? []].flat(),
    );
    if (refs.length === 0 || this.tab.dialog) return;
    this.tab.requireReachable();
    await requireCurrent(this.tab, refs, this.deadline);
  }

  private async performStep(step: Step, total: number): Promise<string | void> {
    const { tab, call, facts, changes } = this;
    const startedAt = performance.now();
    if (tab.blocked) throw tab.blocked;
    if (startedAt >= this.deadline) {
      throw new Failure('timeout', 'The call ran out of time. Send the remaining steps again.');
    }
    const usualMs = IS_SLOW.includes(step.action) ? NAVIGATION_TIME_MS : STEP_TIME_MS;
    const deadline = Math.min(this.deadline, startedAt + (step.timeout_ms ?? usualMs));
    const inTime = <Result>(work: Promise<Result>): Promise<Result> =>
      within(timeUntil(deadline) + GRACE_MS, work);

    const found = await inTime(this.prepare(step, deadline));
    if (tab.isInOwnersBrowser) {
      const reason = await inTime(riskOf(tab, step, found, deadline));
      await this.askIfRisky(reason, total);
    }
    const element = (): Locator => {
      if (!found) throw new Error(`The ${step.action} step names no element.`);
      return found;
    };
    const acting = ACTIONS[step.action]({
      tab,
      step,
      call,
      deadline,
      found,
      element,
      facts,
      changes,
    });
    // A download has its own limits, and must not be reported as done while a dialog holds it up.
    const detail = await (step.action === 'download' ? acting : inTime(tab.untilDialog(acting)));
    if (tab.dialog && step.action === 'wait') tab.requireNoDialog();
    if (!SETS_NOTHING_OFF.includes(step.action)) await settle(tab, startedAt, this.deadline);
    return detail || (tab.dialog && 'a dialog opened');
  }

  /** Checks that the step can run on this page, and finds its element. */
  private async prepare(step: Step, deadline: number): Promise<Locator | undefined> {
    const { tab } = this;
    if (step.action === 'dialog') {
      await poll(deadline, () => tab.dialog);
      return undefined;
    }
    tab.requireNoDialog();
    if (LEAVES_PAGE.includes(step.action)) return undefined;
    tab.requireReachable();
    // The step may submit a password, or show one in the clear.
    if (MAY_SUBMIT.includes(step.action))
      await tab.untilDialog(tab.origin.passwords.collect(tab.page));
    const target = targetOf(step);
    if (step.action === 'wait' || !namesElement(target)) return undefined;
    const found = await tab.untilDialog(
      locate(tab, target, deadline, { hiddenToo: step.action === 'upload' }),
    );
    tab.requireNoDialog();
    tab.requireReachable();
    return found;
  }

  private async askIfRisky(reason: string | undefined, total: number): Promise<void> {
    const nextStep = this.lines.length;
    if (this.pause?.nextStep === nextStep && this.pause.reason !== reason)
      throw changedSinceAsked();
    if (!reason) return;
    const later = total - nextStep - 1;
    try {
      await this.call.ask(
        later > 0 ? `${reason} The ${later} steps after it then run unasked.` : reason,
      );
    } catch (error) {
      this.tab.pauses.set(this.call.fingerprint(), { nextStep, reason, url: this.tab.page.url() });
      throw error;
    }
  }
}

function changedSinceAsked(): Failure {
  return new Failure(
    'page_changed',
    'The page has changed since the owner was asked. Look at it, and send the steps that are still needed.',
  );
}
