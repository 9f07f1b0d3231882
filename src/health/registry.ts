import { messageOf } from '../lib/failure.js';
import { explainError } from '../lib/system-errors.js';

export interface Finding {
  state: 'ok' | 'warning' | 'fault';
  summary: string;
  /** What the owner should do. Every warning and fault has one. */
  fix?: string;
}

export interface HealthCheck {
  name: string;
  /** The checks that this one depends on. It is left out while one of them has a fault. */
  causes?: string[];
  /** Only `doctor` runs this check, because it is slow or contacts another site. */
  isOnRequest?: boolean;
  /** Undefined when the check does not apply to this set-up. `isFull` is true for `doctor`. */
  run(request?: { isFull: boolean }): Finding | undefined | Promise<Finding | undefined>;
}

export interface HealthResult extends Finding {
  name: string;
}

interface Outcome {
  /** The check found a fault, or one of its causes did. */
  isBroken: boolean;
  result?: HealthResult;
}

/** The one list of checks behind `status`, `doctor` and the dashboard. */
export class HealthRegistry {
  private readonly checks = new Map<string, HealthCheck>();

  /** A check replaces an earlier one of the same name. */
  add(...checks: HealthCheck[]): void {
    for (const check of checks) this.checks.set(check.name, check);
  }

  async report({ isFull = false } = {}): Promise<HealthResult[]> {
    const checks = [...this.checks.values()].filter(({ isOnRequest }) => isFull || !isOnRequest);
    const outcomes = new Map<HealthCheck, Promise<Outcome>>();

    function outcomeOf(check: HealthCheck): Promise<Outcome> {
      const outcome = outcomes.get(check) ?? evaluate(check);
      outcomes.set(check, outcome);
      return outcome;
    }

    async function evaluate(check: HealthCheck): Promise<Outcome> {
      const causes = checks.filter(({ name }) => check.causes?.includes(name));
      const earlier = await Promise.all(causes.map(outcomeOf));
      if (earlier.some(({ isBroken }) => isBroken)) return { isBroken: true };
      const finding = await runSafely(check, isFull);
      const result = finding && { name: check.name, ...finding };
      return { isBroken: finding?.state === 'fault', result };
    }

    return (await Promise.all(checks.map(outcomeOf))).flatMap(({ result }) => result ?? []);
  }
}

export function ok(summary: string): Finding {
  return { state: 'ok', summary };
}

export function warning(summary: string, fix: string): Finding {
  return { state: 'warning', summary, fix };
}

export function fault(summary: string, fix: string): Finding {
  return { state: 'fault', summary, fix };
}

export function faultOf(error: unknown): Finding {
  const failure = explainError(error);
  if (failure?.fix) return fault(failure.summary.replaceAll('\n', ' '), failure.fix);
  return fault(messageOf(error), 'See "gatehouse logs" for more.');
}

async function runSafely(check: HealthCheck, isFull: boolean): Promise<Finding | undefined> {
  try {
    return await check.run({ isFull });
  } catch (error) {
    return faultOf(error);
  }
}
