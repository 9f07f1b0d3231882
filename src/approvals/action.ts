import type { GuardedPath } from '../policy/guard.js';
import type { Policy } from '../policy/policy-file.js';

/** A call that has passed validation, the scope check and the path guard, as the gate sees it. */
export interface Action {
  tool: string;
  grantId: string;
  input: unknown;
  policy: Policy;
  paths: GuardedPath[];
  signal: AbortSignal;
  /** True if it only looks, or ends the caller's own work. */
  isHarmless: boolean;
  /** Equal for calls with the same grant, tool and arguments. */
  fingerprint(): string;
  /** The command that it would run. Absent if the tool never runs one. */
  command?(): string | string[] | undefined;
  /** The tool's own reason to ask the owner. */
  risk(): string | undefined | Promise<string | undefined>;
}

/** Why a call may run. */
export type Clearance =
  /** Nothing called for a question so far. A risky step still asks. */
  | { kind: 'routine' }
  /** The mode or an `allow` rule spares it every question. */
  | { kind: 'trusted' }
  | { kind: 'approved' }
  /** It repeats an approved call's `request_id`. To start anything new it must ask `question`. */
  | { kind: 'repeat'; question: string };

export const ROUTINE: Clearance = { kind: 'routine' };
