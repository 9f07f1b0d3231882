import type { PathGuard } from '../policy/guard.js';
import { type Reach, reviewReach, type ReviewedCall } from './reach.js';

/** Who makes a change. */
export interface Actor {
  tool: string;
  grantId?: string;
  client?: string;
  /** Checks every path that the change touches. Only the owner goes without. */
  guard?: PathGuard;
  /** Without it, an error must not quote a file. */
  mayRead?: boolean;
  /** Gives up a change that has not begun to write. */
  signal?: AbortSignal;
  /** Has the last word on a planned change, and throws to stop it. */
  review?: (reach: Reach) => Promise<void>;
}

interface CallLike extends ReviewedCall {
  caller: { grant: { id: string; clientName: string }; scopes: readonly string[] };
  signal: AbortSignal;
}

export function actorOf(call: CallLike): Actor {
  const { tool, caller, policy, signal } = call;
  return {
    tool,
    grantId: caller.grant.id,
    client: caller.grant.clientName,
    guard: policy.guard,
    mayRead: caller.scopes.includes('mcp:read'),
    signal,
    review: (reach) => reviewReach(call, reach),
  };
}
