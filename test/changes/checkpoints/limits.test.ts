import { beforeEach, expect, test } from 'vitest';
import { Changes } from '../../../src/changes/changes.js';
import { CheckpointStore } from '../../../src/changes/checkpoints/checkpoint-store.js';
import { Checkpoints } from '../../../src/changes/checkpoints/checkpoints.js';
import type { ProjectState } from '../../../src/changes/snapshots/state.js';
import { Snapshots } from '../../../src/changes/snapshots/snapshots.js';
import { DAY } from '../../../src/lib/durations.js';
import { createSite } from '../../support/site.js';
import { skipAhead } from '../../support/clock.js';

const site = await createSite();
const { database } = site.records();
const store = new CheckpointStore(database);
const changes = new Changes(database, site.home);
const snapshots = new Snapshots(database, changes.saved, site.settings.limits);
const checkpoints = new Checkpoints(database, snapshots, changes);

beforeEach(() => {
  for (const table of ['checkpoints', 'checkpoint_files']) database.run(`DELETE FROM ${table}`);
});

/** Only the record, of a project of its own with one file: real ones would fill the disk. */
function add(id: string, size = 0) {
  const state: ProjectState = new Map([
    ['a', { kind: 'file', content: id, size, mode: 0o644, stamp: '' }],
  ]);
  const facts = { root: id, tool: 'git_change', client: null, files: 1, bytes: size };
  return store.add({ id, at: Date.now(), ...facts }, state);
}

/** Oldest first. */
async function kept() {
  await checkpoints.prune();
  return checkpoints
    .list()
    .map(({ id }) => id)
    .reverse();
}

test('a checkpoint is kept for 14 days', async () => {
  skipAhead(0);
  await add('old');
  skipAhead(14 * DAY);
  expect(await kept()).toEqual(['old']);
  skipAhead(1);
  expect(await kept()).toEqual([]);
});

test('the 2,001st checkpoint pushes out the oldest', async () => {
  const ids = Array.from({ length: 2001 }, (_, n) => `c${n}`);
  for (const id of ids) await add(id);
  expect(await kept()).toEqual(ids.slice(1));
});

test('the oldest checkpoint goes once they hold over 2 GB', async () => {
  await add('oldest', 1);
  await add('large', 2 * 1024 ** 3 - 1);
  expect(await kept()).toEqual(['oldest', 'large']);
  await add('newest', 1);
  expect(await kept()).toEqual(['large', 'newest']);
});
