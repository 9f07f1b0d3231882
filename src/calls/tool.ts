import type { z } from 'zod';
import type { AccessRequest, Clearance } from '../approvals/action.js';
import type { Limits } from '../config/limits.js';
import type { Access } from '../grants/access-tokens.js';
import type { Scope } from '../grants/scopes.js';
import type { GuardedPath, PathRequest } from '../policy/guard.js';
import type { Policy } from '../policy/policy-file.js';
import type { Reply } from '../lib/reply.js';

/** `change` adds or can be undone; `destroy` may lose something or act beyond recall. */
export type Effect = 'read' | 'change' | 'destroy';

/** Who makes a call: a client, or a task step on its grant's behalf. */
export interface Caller extends Access {
  conversation?: string;
}

export type PathRequests = Record<string, PathRequest | PathRequest[] | undefined>;

type Guarded<Request> = Request extends PathRequest[]
  ? GuardedPath[]
  : Request extends PathRequest
    ? GuardedPath
    : undefined;

export type GuardedPaths<Requests extends PathRequests> = {
  [Name in keyof Requests]: Guarded<Requests[Name]>;
};

/** A call that has passed validation, the scope check and the path guard. */
export interface Call<Requests extends PathRequests = PathRequests> {
  tool: string;
  caller: Caller;
  policy: Policy;
  limits: Limits;
  paths: GuardedPaths<Requests>;
  /** Why the gate let it run. A question in mid-call may raise it. */
  clearance: Clearance;
  /** Equal for calls with the same grant, tool and arguments, however long they wait. */
  fingerprint(): string;
  /** When the reply is due, in `performance.now()` time. Waiting must end before it. */
  deadline: number;
  /** Aborts at the deadline. */
  signal: AbortSignal;
  /**
   * For a risk that shows only while the handler runs. Unless the owner has approved this exact
   * call, or wants no question about it, it throws `approval_required`: let that through.
   * `inEveryMode` is for a question that one of the owner's `ask` rules calls for.
   */
  ask(reason: string, options?: { inEveryMode: boolean }): Promise<void>;
  /** Throws `approval_required` if the call was let in only to fetch an earlier call's result. */
  beforeNewWork(): void;
}

export interface ToolDeclaration<Input, Requests extends PathRequests> {
  name: string;
  description: string;
  /** A strict object, so that a misspelt argument is refused rather than ignored. */
  input: z.ZodType<Input>;
  scope: Scope;
  effect: Effect;
  /** True if these arguments only look, or end the caller's own work. Every mode lets that run. */
  isHarmless?(input: Input): boolean;
  /** True if these arguments may free space or stop what fills it, which a full disk must allow. */
  freesSpace?(input: Input): boolean;
  /** True if it reaches beyond this computer. */
  openWorld?: boolean;
  /** Extra `_meta` for the tool list, such as `openai/fileParams`. */
  meta?: Record<string, unknown>;
  /** Scopes that these particular arguments need on top of `scope`. */
  furtherScopes?(input: Input, caller: Caller): Scope[];
  /** Every path that the call names. The handler gets them back, guarded, in `call.paths`. */
  paths?(input: Input, caller: Caller): Requests;
  /** Why `standard` mode should ask the owner first, as a sentence; undefined for ordinary work. */
  risk?(input: Input, call: Call<Requests>): string | undefined | Promise<string | undefined>;
  /** The command that these arguments would run, as a shell line or argv. It starts in the first path. */
  command?(input: Input, call: Call<Requests>): string | string[] | undefined;
  /** What the call needs that only the owner can give. Every tool that starts a process declares it. */
  request?(input: Input, call: Call<Requests>): AccessRequest | undefined;
  /** The arguments as the journal may keep them. It also gets arguments that failed validation. */
  recorded?(input: Record<string, unknown>): unknown;
  handler(input: Input, call: Call<Requests>): Reply | Promise<Reply>;
}

export type Tool = ToolDeclaration<unknown, PathRequests>;

export function defineTool<Input, Requests extends PathRequests = Record<never, never>>(
  declaration: ToolDeclaration<Input, Requests>,
): Tool {
  return declaration as unknown as Tool;
}

export function isHarmless(tool: Tool, input: unknown): boolean {
  return tool.effect === 'read' || tool.isHarmless?.(input) === true;
}

/** Every guarded path of a call, whatever its name. */
export function allPaths(call: Call): GuardedPath[] {
  return Object.values(call.paths).flatMap((paths) => paths ?? []);
}
