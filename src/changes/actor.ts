import type { PathGuard } from '../policy/guard.js';
import { type Reach, reviewReach, type ReviewedCall } from './reach.js';

/** Who makes a change. */
export interface Actor {
  tool: string;
  grantId?: string;
  client?: string;
  /** Checks every path that the change touches. Absent only for the owner's own changes. */
  guard?: PathGuard;
  /** Whether the caller may read files. If not, an error must not quote one. */
  mayRead?: boolean;
  /** Cancels a change that has not begun to write. */
  signal?: AbortSignal;
  /** Checks the finished plan against the policy, and throws to stop the change. */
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
