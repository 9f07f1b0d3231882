import { z } from 'zod';
import { APPROVAL_REQUIRED } from '../../calls/gate.js';
import type { Reply } from '../../calls/reply.js';
import { defineTool, type Tool } from '../../calls/tool.js';
import { Failure } from '../../platform/failure.js';
import { memoOf } from './changes.js';
import { type Desktop, lookKey, type Progress, type Sight, sightFacts } from './desktop.js';
import { timeLeft } from './polling.js';
import { withoutTypedText } from './recorded.js';
import { parseChords } from './steps/chords.js';
import { fill } from './steps/fields.js';
import { paste, pressKeys, typeText } from './steps/keyboard.js';
import { awaitOutcome, type Expectation, type Outcome } from './steps/outcome.js';
import { point, scroll } from './steps/pointer.js';
import { chooseMenu, perform, press, pressButton } from './steps/press.js';
import { foreseeRisks } from './steps/risks.js';
import { Run } from './steps/run.js';
import { MAX_STEPS, type Step, stepInput } from './steps/schema.js';
import { selectText } from './steps/selection.js';
import { shows } from './wait.js';

export function desktopAct(desktop: Desktop): Tool {
  return defineTool({
    name: 'desktop_act',
    description:
      'Runs steps in a window, stops at a failure, and reports what changed; verified=no means no effect was seen. Steps: press(ref), perform(ref, text: an offered action), set_value(ref, text), fill(fields), type|paste(text, ref?), keys(text: "ctrl+s Enter"), select_text(ref, text?), scroll(dx, dy, ref?), menu(path), button(text: its label in a dialog). Last resort: click|move|drag(x, y), in pixels of a screenshot under 10 s old.',
    input: z.strictObject({
      window_id: z.string(),
      steps: z.array(stepInput).min(1).max(MAX_STEPS),
      expect: z
        .strictObject({ text: z.string().min(1), gone: z.boolean().optional() })
        .optional()
        .describe('Text that must then be shown, or be gone'),
    }),
    scope: 'mcp:desktop',
    effect: 'destroy',
    openWorld: true,
    // The reply tells what the window shows.
    furtherScopes: () => ['mcp:screen'],
    recorded: (input) => withoutTypedText(input),
    handler: ({ window_id: windowId, steps, expect }, call) =>
      desktop.turns.take(call, () => act(new Run(desktop, call, windowId), steps, expect)),
  });
}

async function act(run: Run, steps: Step[], expect?: Expectation): Promise<Reply> {
  const { interrupted } = run.desktop;
  const fingerprint = run.call.fingerprint();
  for (const step of steps) if (step.action === 'keys') parseChords(step.text, process.platform);
  // An approved call is repeated whole, and must not run its first steps twice.
  const earlier = interrupted.get(fingerprint);
  interrupted.delete(fingerprint);
  if (earlier) run.progress = earlier.progress;
  const resumedAt = hasBegun(run.progress) ? run.progress.steps + 1 : undefined;

  try {
    const before = await run.look();
    if (earlier && earlier.title !== before.window.title) {
      throw new Failure(
        'window_changed',
        "The window's title has changed since the owner was asked. Look at it, and send the steps that are still needed.",
      );
    }
    const reply = await runSteps(run, before, steps.slice(run.progress.steps), expect);
    return { ...reply, facts: { steps_done: steps.length, resumed_at: resumedAt, ...reply.facts } };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { progress, title } = run;
    if (error.code === APPROVAL_REQUIRED) interrupted.set(fingerprint, { progress, title });
    throw withProgress(error, progress, steps);
  }
}

async function runSteps(
  run: Run,
  before: Sight,
  steps: Step[],
  expect?: Expectation,
): Promise<Reply> {
  const risks = steps.flatMap((step) => foreseeRisks(before, step));
  await run.askAbout(risks, before);
  for (const step of steps) {
    if (timeLeft(run.call) <= 0)
      throw new Failure('timeout', 'Time ran out. Send the remaining steps again.');
    await runStep(run, step);
    run.progress = { steps: run.progress.steps + 1, keys: 0 };
  }
  return report(run, before, await awaitOutcome(run, before, expect), expect);
}

function runStep(run: Run, step: Step): Promise<void> {
  switch (step.action) {
    case 'press':
      return press(run, step);
    case 'perform':
      return perform(run, step);
    case 'set_value':
      return fill(run, [step]);
    case 'fill':
      return fill(run, step.fields);
    case 'type':
      return typeText(run, step);
    case 'paste':
      return paste(run, step);
    case 'keys':
      return pressKeys(run, step);
    case 'select_text':
      return selectText(run, step);
    case 'scroll':
      return scroll(run, step);
    case 'menu':
      return chooseMenu(run, step);
    case 'button':
      return pressButton(run, step);
    default:
      return point(run, step);
  }
}

function report(run: Run, before: Sight, outcome: Outcome, expect?: Expectation): Reply {
  const { sight, changes, isExpected } = outcome;
  if (sight) run.desktop.looks.set(lookKey(run.call.caller, run.windowId), memoOf(sight.items));
  const isVerified = isExpected && changes.length > 0;
  const notes: string[] = [];
  if (!isExpected)
    notes.push(`The steps ran, but the text was not seen to ${expect?.gone ? 'go' : 'appear'}.`);
  else if (expect && shows(before, expect.text) !== Boolean(expect.gone))
    notes.push('The expectation was already true before the steps.');
  if (changes.length === 0) notes.push('No change was seen. A screenshot may show more.');
  return {
    error: isExpected ? undefined : 'expectation_failed',
    facts: { verified: isVerified ? 'yes' : 'no', ...(sight && sightFacts(sight)) },
    text: [...notes, ...changes].join('\n'),
    more: 'Use desktop_observe.',
  };
}

function hasBegun({ steps, keys }: Progress): boolean {
  return steps > 0 || keys > 0;
}

function withProgress(failure: Failure, progress: Progress, steps: Step[]): Failure {
  Object.assign(failure.facts, { steps_done: progress.steps, verified: 'no' });
  const willBeRepeated = failure.code === APPROVAL_REQUIRED;
  if (hasBegun(progress)) {
    const keys = progress.keys > 0 ? `, and the first ${progress.keys} keys of the next` : '';
    const next = willBeRepeated
      ? 'The repeated call goes on from there.'
      : 'Do not send those again.';
    failure.message += `\nThe first ${progress.steps} of ${steps.length} steps ran${keys}. ${next}`;
  }
  if (willBeRepeated && steps.slice(progress.steps).some((step) => 'x' in step))
    failure.message += '\nTake the same screenshot again just before repeating it.';
  return failure;
}
