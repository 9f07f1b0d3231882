import { messageOf } from '../platform/failure.js';

export interface Finding {
  state: 'ok' | 'warning' | 'fault';
  summary: string;
  /** What the owner should do. Every warning and fault has one. */
  fix?: string;
}

export interface HealthCheck {
  name: string;
  /** Earlier checks whose fault would explain this one's; it is then left out. */
  causes?: string[];
  /** Undefined when the check does not apply to this set-up. */
  run(): Finding | undefined | Promise<Finding | undefined>;
}

export interface HealthResult extends Finding {
  name: string;
}

/** The one list of checks behind `status`, `doctor` and the dashboard. */
export class HealthRegistry {
  private readonly checks: HealthCheck[] = [];

  add(...checks: HealthCheck[]): void {
    this.checks.push(...checks);
  }

  async report(): Promise<HealthResult[]> {
    const broken = new Set<string>();
    const results: HealthResult[] = [];
    for (const check of this.checks) {
      if (check.causes?.some((cause) => broken.has(cause))) {
        broken.add(check.name);
        continue;
      }
      const finding = await runSafely(check);
      if (finding?.state === 'fault') broken.add(check.name);
      if (finding) results.push({ name: check.name, ...finding });
    }
    return results;
  }
}

async function runSafely(check: HealthCheck): Promise<Finding | undefined> {
  try {
    return await check.run();
  } catch (error) {
    return { state: 'fault', summary: messageOf(error), fix: 'See "gatehouse logs" for more.' };
  }
}
