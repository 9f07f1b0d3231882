import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { programChecks } from '../../src/health/program-checks.js';
import { HealthRegistry } from '../../src/health/registry.js';

vi.mock('../../src/lib/install.js', async () => {
  const { temporaryFolder } = await import('../support/cleanup.js');
  return { installRoot: temporaryFolder() };
});

const registry = new HealthRegistry();
registry.add(...programChecks());

test('an install without its native modules is named, but only in a full report', async () => {
  expect(await registry.report()).toMatchObject([{ name: 'node', state: 'ok' }]);
  expect((await registry.report({ isFull: true }))[1]).toMatchObject({
    state: 'warning',
    summary: expect.stringMatching(/node-pty \(for terminals\).*ripgrep/),
  });
});

async function reportOn(node: string, isFull: boolean) {
  const versions = vi
    .spyOn(process, 'versions', 'get')
    .mockReturnValue({ ...process.versions, node });
  return await registry.report({ isFull }).finally(() => versions.mockRestore());
}

test.each(['18.20.8', '20.9.0', '20.18.3', '21.7.3', '22.11.0'])(
  'Node %s is the one fault',
  async (node) => {
    expect(await reportOn(node, true)).toMatchObject([{ name: 'node', state: 'fault' }]);
  },
);

test('the oldest versions that package.json allows pass', async () => {
  const { engines } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const node of [...engines.node.match(/[\d.]+/g), '24.0.0']) {
    expect(await reportOn(node, false)).toMatchObject([{ name: 'node', state: 'ok' }]);
  }
});
