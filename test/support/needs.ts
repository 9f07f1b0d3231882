import { isMissing, locateProgram, type SYSTEM_TOOLS } from '../../scripts/dev/system-tools.mjs';

/** For `describe.skipIf(lacks('chromium'))`. Where nothing may be skipped, it throws instead. */
export function lacks(tool: keyof typeof SYSTEM_TOOLS): boolean {
  const missing = isMissing(tool);
  if (missing && process.env.TEST_NO_SKIPS) throw new Error(`The tests need ${tool}.`);
  return missing;
}

export function programPath(program: string): string {
  const path = locateProgram(program);
  if (!path) throw new Error(`${program} is not installed.`);
  return path;
}
