import { expect, test, vi } from 'vitest';
import { SeenVersions } from '../../src/changes/seen-versions.js';
import { DAY } from '../../src/lib/durations.js';
import { skipAhead } from '../support/clock.js';
import { startEditing } from '../support/trees.js';

const { site, call, change, write, read } = await startEditing();

test('which version a connection has read is remembered for 90 days', async () => {
  skipAhead(0);
  write({ 'a.txt': 'read' });
  await call('read_file', { path: 'a.txt' });
  write({ 'a.txt': 'edited by the owner' });
  async function overwriteAfter(milliseconds: number) {
    const now = Date.now();
    vi.setSystemTime(now + milliseconds);
    new SeenVersions(site.core.database).prune();
    // Back at once, or the connection itself would lapse.
    vi.setSystemTime(now);
    return (await call('write_file', { path: 'a.txt', content: '', mode: 'overwrite' })).facts;
  }
  expect((await overwriteAfter(90 * DAY)).error).toBe('stale');
  await change('undo', { change_id: (await overwriteAfter(90 * DAY + 1)).change_id });
  expect(read('a.txt')).toBe('edited by the owner');
});
