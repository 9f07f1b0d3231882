import { expect, test, vi } from 'vitest';
import { PROGRAM_CHECKS } from '../../src/health/program-checks.js';
import { HealthRegistry } from '../../src/health/registry.js';

vi.mock('../../src/platform/install.js', async () => {
  const { temporaryFolder } = await import('../support/cleanup.js');
  return { installRoot: temporaryFolder() };
});

const registry = new HealthRegistry();
registry.add(...PROGRAM_CHECKS);

test('an install without its native modules is named, but only in a full report', async () => {
  expect(await registry.report()).toMatchObject([{ name: 'node', state: 'ok' }]);
  expect((await registry.report({ isFull: true }))[1]).toMatchObject({
    state: 'warning',
    summary: expect.stringMatching(/node-pty \(for terminals\).*ripgrep/),
  });
});

test.each(['18.20.8', '20.9.0', '20.18.3'])('Node %s is the one fault', async (node) => {
  const versions = vi
    .spyOn(process, 'versions', 'get')
    .mockReturnValue({ ...process.versions, node });
  const results = await registry.report({ isFull: true });
  versions.mockRestore();
  expect(results).toMatchObject([{ name: 'node', state: 'fault' }]);
});
