import { resolve } from 'node:path';
import { expandTilde } from '../os/user-paths.js';
import { below, pathRulesFor } from './path-rules.js';
import { realPath } from './real-path.js';
import { DEFAULT_WORKSPACE, type PolicyRules, type WorkspaceRules } from './schema.js';

const UNLISTED = { access: 'write' } as const;

/** Puts the folder of `start --workspace` first. It never loosens what the policy says of it. */
export function withWorkspace(rules: PolicyRules, folder: string | undefined): PolicyRules {
  if (folder === undefined) return rules;
  const path = realPath(resolve(folder));
  const rootOf = (workspace: WorkspaceRules): string =>
    realPath(resolve(expandTilde(workspace.path)));
  const [around] = rules.workspaces
    .filter((listed) => below(pathRulesFor(process.platform), rootOf(listed), path) !== undefined)
    .sort((left, right) => rootOf(right).length - rootOf(left).length);
  const first: WorkspaceRules =
    around && rootOf(around) === path
      ? around
      : { ...(around ?? UNLISTED), path, deny: [], allow: [] };
  const isOnlyDefault = !around && rules.workspaces.every((it) => it.path === DEFAULT_WORKSPACE);
  const others = isOnlyDefault ? [] : rules.workspaces.filter((listed) => listed !== first);
  return { ...rules, workspaces: [first, ...others] };
}
