import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { EXCLUDED, SLOW } from './test/support/suites.js';

const EVERY_TEST = ['test/**/*.test.ts'];
const excluded = EXCLUDED[process.platform] ?? [];

/** A mocked module would stay mocked for the next file in the same worker. */
const mocking = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => `test/${path.replaceAll('\\', '/')}`)
  .filter(
    (path) => path.endsWith('.test.ts') && /\bvi\.(doM|m)ock\(/.test(readFileSync(path, 'utf8')),
  );

function project(name: string, include: string[], exclude: string[], isolate: boolean) {
  return {
    test: {
      name,
      include,
      exclude: [...exclude, ...excluded],
      isolate,
      setupFiles: ['test/support/setup.ts'],
      // The benchmark and the package checks leave this unset, and get gateway processes.
      env: { TEST_GATEWAYS_IN_PROCESS: '1' },
      // Tests start real processes and browsers, which a busy machine makes slow.
      testTimeout: 120_000,
      hookTimeout: 120_000,
      expect: { poll: { timeout: 30_000 } },
    },
  };
}

export default defineConfig({
  test: {
    projects: [
      // Files share a worker, so packages load once. setup.ts gives each file a fresh src/.
      project('quick', EVERY_TEST, [...SLOW, ...mocking], false),
      project('quick-isolated', mocking, SLOW, true),
      project('slow', SLOW, [], true),
    ],
    maxWorkers: 2,
  },
});
