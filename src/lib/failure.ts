/** The `key=value` pairs on the first line of a reply. */
export type Facts = Record<string, string | number | boolean | undefined>;

/** A failure's message in its parts, for a reader that shows them apart, as `doctor` does. */
export interface Explanation {
  /** What went wrong. End it with a line break to put the fix on a line of its own. */
  summary: string;
  /** What the reader should do about it. */
  fix?: string;
  /** The underlying error. It may reach the log, but never a reply. */
  cause?: unknown;
}

/** An expected fault. Its message says what went wrong and what to do, and is safe to show to anyone. */
export class Failure extends Error {
  readonly summary: string;
  readonly fix?: string;

  constructor(
    readonly code: string,
    explanation: string | Explanation,
    readonly facts: Facts = {},
  ) {
    const { summary, fix, cause }: Explanation =
      typeof explanation === 'string' ? { summary: explanation } : explanation;
    const separator = summary.endsWith('\n') ? '' : ' ';
    super(fix ? summary + separator + fix : summary, cause === undefined ? {} : { cause });
    this.summary = summary.trimEnd();
    this.fix = fix;
  }
}

/** A failure that is a decision, not an accident: the journal records it as "refused". */
export class Refusal extends Failure {}

/** A failure after which the call may still have taken effect: the journal records "unknown". */
export class UnknownOutcome extends Failure {}

/** A copy with another message and more facts. It keeps its class, and so its journal outcome. */
export function reworded(failure: Failure, message: string, facts?: Facts): Failure {
  const Kind = [Refusal, UnknownOutcome].find((kind) => failure instanceof kind) ?? Failure;
  return new Kind(failure.code, message, { ...failure.facts, ...facts });
}

/** The same failure, for one that struck while an action was under way. */
export function asUnknownOutcome(failure: Failure): UnknownOutcome {
  if (failure instanceof UnknownOutcome) return failure;
  const advice = 'The action may have taken effect: check before repeating it.';
  return new UnknownOutcome(failure.code, `${failure.message} ${advice}`, failure.facts);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's or SQLite's code for an error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}
