import { Refusal } from '../lib/failure.js';
import type { GuardedPath, PathGuard } from '../policy/guard.js';
import type { Policy } from '../policy/policy-file.js';
import { describeRule, findRestriction } from '../policy/rules.js';
import type { Rule } from '../policy/schema.js';
import { isAutostartFile } from '../policy/autostart-files.js';
import { inBatches } from './batches.js';
import { isInside } from '../workspace/disk.js';

/** The paths that a change touches inside the folders that its call named. */
export interface Reach {
  written: string[];
  removed: string[];
}

export interface ReviewedCall {
  tool: string;
  policy: Policy;
  ask: (reason: string, options?: { inEveryMode: boolean }) => Promise<void>;
}

/** Applies the path rules to the files inside a named folder, which the approval gate did not see. */
export async function reviewReach(call: ReviewedCall, { written, removed }: Reach): Promise<void> {
  const { guard, rules } = call.policy;
  const deny = rules.rules.deny.filter((rule) => rule.path);
  const ask = rules.rules.ask.filter((rule) => rule.path);
  let asking: Rule | undefined;
  const ruled = deny.length + ask.length > 0 ? [...written, ...removed] : [];
  for await (const batch of inBatches(ruled)) {
    const paths = batch.flatMap((path) => asGuarded(guard, path));
    const subject = { tool: call.tool, paths, commands: [] };
    const denial = findRestriction(deny, subject);
    if (denial) {
      throw new Refusal(
        'denied_by_rule',
        `The owner's policy denies ${describeRule(denial)}, which this would reach. Nothing was changed. Do not work around it.`,
      );
    }
    asking ??= findRestriction(ask, subject);
  }
  if (asking)
    await call.ask(`The policy asks before ${describeRule(asking)}.`, { inEveryMode: true });

  let autostartFile: string | undefined;
  for await (const batch of inBatches(written)) autostartFile ??= batch.find(isAutostartFile);
  if (autostartFile)
    await call.ask(`It changes ${guard.show(autostartFile)}, which runs at login.`);
}

function asGuarded(guard: PathGuard, absolute: string): GuardedPath[] {
  return guard.workspaces
    .filter(({ root }) => isInside(root, absolute))
    .map((workspace) => ({ absolute, shown: absolute, access: 'write', workspace }));
}
