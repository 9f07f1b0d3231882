import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { guardPaths, validateInput } from '../../calls/checks.js';
import type { Caller } from '../../calls/tool.js';
import type { Toolbox } from '../../calls/toolbox.js';
import { explainError } from '../../lib/system-errors.js';
import type { GuardedPath } from '../../policy/guard.js';
import type { PolicyFile } from '../../policy/policy-file.js';
import type { Invocation } from './plan.js';

interface Parts {
  toolbox: Toolbox;
  policy: PolicyFile;
}

/** The worktrees that these calls may write to. Outside git, a workspace counts as one. */
export async function worktreesOf(
  invocations: Invocation[],
  caller: Caller,
  parts: Parts,
): Promise<string[]> {
  const paths = await Promise.all(
    invocations.map((invocation) => pathsChangedBy(invocation, caller, parts)),
  );
  return [...new Set(paths.flat().map(worktreeAround))];
}

async function pathsChangedBy(
  invocation: Invocation,
  caller: Caller,
  { toolbox, policy }: Parts,
): Promise<GuardedPath[]> {
  const tool = await toolbox.builtInTool(invocation.tool);
  if (!tool || tool.effect === 'read') return [];
  try {
    const requests = tool.paths?.(validateInput(tool, invocation.arguments), caller) ?? {};
    const guarded = guardPaths(policy.current().guard, requests);
    return Object.values(guarded).flatMap((paths) => paths ?? []);
  } catch (error) {
    // The call path will refuse this call for the same reason, and put that on record.
    if (explainError(error)) return [];
    throw error;
  }
}

function worktreeAround({ absolute, workspace }: GuardedPath): string {
  for (let folder = absolute; folder.length > workspace.root.length; folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return workspace.root;
}
