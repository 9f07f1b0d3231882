import type { PathGuard } from '../policy/guard.js';

/** Who makes a change. */
export interface Actor {
  tool: string;
  grantId?: string;
  client?: string;
  /** Checks every path that the change touches. Only the owner goes without. */
  guard?: PathGuard;
  /** Gives up a change that has not begun to write. */
  signal?: AbortSignal;
}

interface CallLike {
  tool: string;
  caller: { grant: { id: string; clientName: string } };
  policy: { guard: PathGuard };
  signal: AbortSignal;
}

export function actorOf({ tool, caller, policy, signal }: CallLike): Actor {
  const { id, clientName } = caller.grant;
  return { tool, grantId: id, client: clientName, guard: policy.guard, signal };
}
