import { z } from 'zod';
import type { Reply } from '../../calls/reply.js';
import { type Call, defineTool, type Tool } from '../../calls/tool.js';
import type { Changes } from '../../changes/changes.js';
import { Failure, Refusal } from '../../platform/failure.js';
import type { PathAccess, PathRequest } from '../../policy/guard.js';
import { Run } from './acting/run.js';
import { type Action, type Step, stepSchema, withoutTypedText } from './acting/steps.js';
import { reportOn } from './report.js';
import type { Tab } from './tab.js';
import type { Tabs } from './tabs.js';

const MAX_STEPS = 30;

export function browserAct(tabs: Tabs, changes: Pick<Changes, 'make'>): Tool {
  async function act(tab: Tab, steps: Step[], call: Call): Promise<Reply> {
    const startedAt = tab.beginActing();
    const run = new Run(tab, call, changes);
    const failure = await run.perform(steps);
    const [report] = await Promise.all([
      reportOn(tab, startedAt, call.deadline),
      tabs.keepLogins(tab),
    ]);

    const done = run.lines.length;
    const facts = {
      tab_id: tab.origin.id,
      steps_done: `${done}/${steps.length}`,
      ...run.facts,
      ...report.facts,
    };
    const text = [failure?.message, ...run.lines, failure && stoppedAt(steps, done), report.text]
      .filter(Boolean)
      .join('\n');
    if (!failure) return { facts, text };
    const Kind = failure instanceof Refusal ? Refusal : Failure;
    throw new Kind(failure.code, text, { ...failure.facts, ...facts });
  }

  return defineTool({
    name: 'browser_act',
    description:
      'Runs steps in a tab, stops at the first failure, and reports what changed. Name an element by ref (from an outline), role and name, label, css or text. For type, fill, select and dialog, text is the value to enter. wait takes an element, text or timeout_ms.',
    input: z.strictObject({ tab_id: z.string(), steps: z.array(stepSchema).min(1).max(MAX_STEPS) }),
    scope: 'mcp:browser',
    effect: 'destroy',
    openWorld: true,
    furtherScopes: ({ steps }) => [
      ...(steps.some(({ action }) => action === 'upload') ? (['mcp:read'] as const) : []),
      ...(steps.some(({ action }) => action === 'download') ? (['mcp:write'] as const) : []),
    ],
    paths: ({ steps }) => ({
      uploads: pathsOf(steps, 'upload', 'read'),
      downloads: pathsOf(steps, 'download', 'write'),
    }),
    recorded: withoutTypedText,
    handler: ({ tab_id, steps }, call) =>
      tabs.use(tab_id, call, (tab, wasReopened) => {
        if (wasReopened && steps[0]?.action !== 'navigate') return refuseOnFreshPage(tab, call);
        return act(tab, steps, call);
      }),
  });
}

function pathsOf(steps: Step[], action: Action, access: PathAccess): PathRequest[] {
  return steps
    .flatMap((step) => (step.action === action ? (step.path ?? []) : []))
    .map((path) => ({ path, access }));
}

function stoppedAt(steps: Step[], done: number): string | undefined {
  const step = steps[done];
  const rest = done + 1 < steps.length ? '; the steps after it did not run' : '';
  return step && `${done + 1}. ${step.action}: stopped here${rest}`;
}

/** The steps were meant for the page as it was, perhaps with a form filled in. */
async function refuseOnFreshPage(tab: Tab, call: Call): Promise<Reply> {
  const { facts, text } = await reportOn(tab, performance.now(), call.deadline);
  return {
    error: 'tab_reopened',
    facts: { tab_id: tab.origin.id, ...facts },
    text: `No step ran. Check the page, then send the steps again.\n${text}`,
  };
}
