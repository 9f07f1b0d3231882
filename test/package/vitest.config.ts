import { defineConfig } from 'vitest/config';

// Apart from the other tests: each install needs the registry, and may compile SQLite.
export default defineConfig({
  test: {
    include: ['test/package/*.check.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 20 * 60_000,
    hookTimeout: 10 * 60_000,
    expect: { poll: { timeout: 120_000 } },
  },
});
