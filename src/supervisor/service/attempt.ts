import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Home } from '../../config/home.js';
import { runFile } from '../../health/instance.js';
import { writePrivateFile } from '../../os/private-files.js';

/** The service's latest run of `gatehouse start`: its process, or why it ended. */
export interface Attempt {
  pid?: number;
  problem?: string;
}

const fileOf = (home: Home): string => runFile(home, 'service-attempt.json');

export function readAttempt(home: Home): Attempt | undefined {
  if (!existsSync(fileOf(home))) return undefined;
  return JSON.parse(readFileSync(fileOf(home), 'utf8')) as Attempt;
}

/** Returns false on a full or read-only disk, which must not end the service. */
export function recordAttempt(home: Home, attempt: Attempt): boolean {
  try {
    writePrivateFile(fileOf(home), JSON.stringify(attempt));
    return true;
  } catch {
    return false;
  }
}

/** The service retries only while the attempt file exists. */
export function cancelRetries(home: Home): void {
  rmSync(fileOf(home), { force: true });
}
