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
  /** Checks whose fault would explain this one's; it is then left out. */
  causes?: string[];
  /** Only `doctor` runs it, as when it starts a program, reads much or asks another site. */
  isOnRequest?: boolean;
  /** Undefined when the check does not apply to this set-up. */
  run(): Finding | undefined | Promise<Finding | undefined>;
}

export interface HealthResult extends Finding {
  name: string;
}

interface Verdict {
  /** It has a fault, or one of its causes has. */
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
    const verdicts = new Map<HealthCheck, Promise<Verdict>>();

    function verdictOf(check: HealthCheck): Promise<Verdict> {
      const verdict = verdicts.get(check) ?? judge(check);
      verdicts.set(check, verdict);
      return verdict;
    }

    async function judge(check: HealthCheck): Promise<Verdict> {
      const causes = checks.filter(({ name }) => check.causes?.includes(name));
      const earlier = await Promise.all(causes.map(verdictOf));
      if (earlier.some(({ isBroken }) => isBroken)) return { isBroken: true };
      const finding = await runSafely(check);
      const result = finding && { name: check.name, ...finding };
      return { isBroken: finding?.state === 'fault', result };
    }

    return (await Promise.all(checks.map(verdictOf))).flatMap(({ result }) => result ?? []);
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

/** An expected failure's message is its cause, then its fix in the last line or the later sentences. */
export function faultOf(error: unknown): Finding {
  const message = explainError(error)?.message ?? '';
  const [, summary, fix] =
    /^([^]+)\n(.+)$/.exec(message) ?? /^(.+?\.) ([A-Z"].+)$/.exec(message) ?? [];
  if (summary && fix) return fault(summary.replaceAll('\n', ' '), fix);
  return fault(messageOf(error), 'See "gatehouse logs" for more.');
}

async function runSafely(check: HealthCheck): Promise<Finding | undefined> {
  try {
    return await check.run();
  } catch (error) {
    return faultOf(error);
  }
}
