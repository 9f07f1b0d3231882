import { defineConfig } from 'vitest/config';

// Suites that cannot run on a system, by the reason. The lists come from reading the tests.
const NEEDS_LINUX = [
  // They read /proc, or rely on systemd, setsid or bubblewrap.
  'test/jobs/confinement*.test.ts',
  'test/limits/{confinement,service}.test.ts',
  'test/soak/soak.test.ts',
  'test/supervisor/start.test.ts',
  'test/supervisor/service/service.test.ts',
  'test/tools/commands/stop-job.test.ts',
];

const NEEDS_POSIX = [
  // Their stand-in programs start with "#!".
  'test/e2e/**',
  'test/health/tunnel-checks.test.ts',
  'test/platform/{notify,shells}.test.ts',
  'test/supervisor/**',
  'test/tools/git/**',
  // They run POSIX shell commands, or send signals.
  'test/admin/api/jobs.test.ts',
  'test/calls/gate.test.ts',
  'test/cli/decisions.test.ts',
  'test/jobs/{host,jobs,survival}.test.ts',
  'test/platform/process-tree.test.ts',
  'test/limits/{generated-agents,processes,setup,supervisor,update}.test.ts',
  'test/policy/commands.test.ts',
  'test/soak/**',
  'test/tools/{agents,commands,servers,system}/**',
  'test/tools/tasks/{skills,survival,tasks}.test.ts',
  // They stall programs with named pipes, or make symbolic links.
  'test/limits/{approvals,git,reading}.test.ts',
  // They check POSIX file modes.
  'test/changes/{properties,undo}.test.ts',
  'test/changes/checkpoints/**',
  'test/tools/files/{apply-patch,archives,edit-file,manage-files}.test.ts',
];

const EXCLUDED: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: NEEDS_LINUX,
  win32: [...NEEDS_LINUX, ...NEEDS_POSIX],
};

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: EXCLUDED[process.platform] ?? [],
    setupFiles: ['test/support/setup.ts'],
    // Tests start real processes and browsers, which a busy machine makes slow.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
  },
});
