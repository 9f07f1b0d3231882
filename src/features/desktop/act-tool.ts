import { z } from 'zod';
import type { ResumePoints } from '../../approvals/resume-points.js';
import { APPROVAL_REQUIRED } from '../../approvals/gate.js';
import type { Reply } from '../../lib/reply.js';
import { type Call, defineTool, type Tool } from '../../calls/tool.js';
import { Failure } from '../../lib/failure.js';
import { digestTree } from '../../desktop/outline.js';
import { StepRunner } from '../../approvals/step-runner.js';
import {
  type Desktop,
  treeKey,
  type WindowSnapshot,
  snapshotFacts,
  timeLeft,
} from '../../desktop/desktop.js';
import { withoutTypedText } from './recorded.js';
import { parseChords } from './steps/chords.js';
import { fill, selectText } from './steps/fields.js';
import { paste, pressKeys, typeText } from './steps/keyboard.js';
import { awaitOutcome, type Expectation, type Outcome } from './steps/outcome.js';
import { point, scroll } from './steps/pointer.js';
import { chooseMenu, perform, press, pressButton } from './steps/press.js';
import { risksKnownInAdvance } from './steps/risks.js';
import { WindowSession } from './steps/window-session.js';
import { MAX_STEPS, type DesktopStep, stepInput } from './steps/schema.js';
import { shows } from '../../desktop/wait.js';

export function desktopAct(desktop: Desktop, resumePoints: ResumePoints): Tool {
  async function act(
    windowId: string,
    steps: DesktopStep[],
    call: Call,
    expect?: Expectation,
  ): Promise<Reply> {
    for (const step of steps) if (step.action === 'keys') parseChords(step.text, process.platform);
    const runner = new StepRunner(resumePoints, call, steps, 'window');
    const session = new WindowSession(desktop, call, windowId, runner);
    const reply = await runner.run(() => runSteps(session, runner, expect));
    const facts = { steps_done: runner.stepsDone, resumed_at: runner.resumedAt };
    if (!(reply instanceof Failure)) return { ...reply, facts: { ...facts, ...reply.facts } };
    throw runner.withProgress(reply, {
      facts: { ...facts, verified: 'no' },
      text: adviceOnRepeating(reply, runner.remaining),
    });
  }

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
      desktop.inputLock.take(call, () => act(windowId, steps, call, expect)),
  });
}

async function runSteps(
  session: WindowSession,
  runner: StepRunner<DesktopStep>,
  expect?: Expectation,
): Promise<Reply> {
  const before = await session.look();
  const risks = runner.hasBegun
    ? []
    : runner.remaining.flatMap((step) => risksKnownInAdvance(before, step));
  if (risks.some(Boolean)) await session.askAbout(risks, before);
  await runner.forEachStep((step) => {
    if (timeLeft(session.call) > 0) return runStep(session, step);
    throw new Failure('timeout', 'Time ran out. Send the remaining steps again.');
  });
  return report(session, before, await awaitOutcome(session, before, expect), expect);
}

function runStep(session: WindowSession, step: DesktopStep): Promise<void> {
  switch (step.action) {
    case 'press':
      return press(session, step);
    case 'perform':
      return perform(session, step);
    case 'set_value':
      return fill(session, [step]);
    case 'fill':
      return fill(session, step.fields);
    case 'type':
      return typeText(session, step);
    case 'paste':
      return paste(session, step);
    case 'keys':
      return pressKeys(session, step);
    case 'select_text':
      return selectText(session, step);
    case 'scroll':
      return scroll(session, step);
    case 'menu':
      return chooseMenu(session, step);
    case 'button':
      return pressButton(session, step);
    default:
      return point(session, step);
  }
}

function report(
  session: WindowSession,
  before: WindowSnapshot,
  outcome: Outcome,
  expect?: Expectation,
): Reply {
  const { snapshot, changes, isExpected } = outcome;
  if (snapshot)
    session.desktop.lastTrees.set(
      treeKey(session.call.caller, session.windowId),
      digestTree(snapshot.items),
    );
  const isVerified = isExpected && changes.length > 0;
  const notes: string[] = [];
  if (!isExpected)
    notes.push(`The steps ran, but the text was not seen to ${expect?.gone ? 'go' : 'appear'}.`);
  else if (expect && shows(before, expect.text) !== Boolean(expect.gone))
    notes.push('The expectation was already true before the steps.');
  if (changes.length === 0) notes.push('No change was seen. A screenshot may show more.');
  return {
    error: isExpected ? undefined : 'expectation_failed',
    facts: { verified: isVerified ? 'yes' : 'no', ...(snapshot && snapshotFacts(snapshot)) },
    text: [...notes, ...changes].join('\n'),
    more: 'Use desktop_observe.',
  };
}

function adviceOnRepeating({ code }: Failure, remaining: DesktopStep[]): string | undefined {
  const needsScreenshot = code === APPROVAL_REQUIRED && remaining.some((step) => 'x' in step);
  return needsScreenshot ? 'Take the same screenshot again just before repeating it.' : undefined;
}
