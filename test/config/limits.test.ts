import { expect, test } from 'vitest';
import { loadSettings } from '../../src/config/settings.js';
import { temporaryFolder } from '../support/cleanup.js';

test.each([
  ['GATEHOUSE_ADMIN_PORT', 65_535],
  ['GATEHOUSE_ACCESS_TOKEN_SECONDS', 86_400],
  ['GATEHOUSE_REFRESH_GRACE_SECONDS', 86_400],
])('%s may reach %i, and no more', (name, limit) => {
  const load = (value: number) => () =>
    loadSettings({ GATEHOUSE_HOME: temporaryFolder(), [name]: String(value) });
  expect(load(limit)).not.toThrow();
  expect(load(limit + 1)).toThrow(new RegExp(`${name} must be .* to ${limit}`));
});
