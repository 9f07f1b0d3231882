/** The `key=value` pairs on the first line of a reply. */
export type Facts = Record<string, string | number | boolean | undefined>;

/** An expected fault. Its message names the cause and the fix, and is safe to show to anyone. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly facts: Facts = {},
  ) {
    super(message);
  }
}

/** A failure that is a decision, not an accident: the journal records it as "refused". */
export class Refusal extends Failure {}

/** A failure after which the call may still have taken effect: the journal records "unknown". */
export class UnknownOutcome extends Failure {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's or SQLite's code for an error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}
