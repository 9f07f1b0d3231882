import fs, {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { WorkspaceIndex } from '../../src/sandbox/workspace-index.js';
import { replaceBuiltIn } from '../support/built-ins.js';
import { temporaryFolder } from '../support/cleanup.js';

const judge = (path: string) => (basename(path) === '.env' ? 'secret' : undefined);
const folder = fc
  .array(fc.constantFrom('a', 'b'), { minLength: 1, maxLength: 3 })
  .map((names) => names.join('/'));
const step = fc.tuple(fc.constantFrom('add', 'add', 'make', 'remove', 'move'), folder, folder);

async function agreesWithAFreshScan(rounds: string[][][]) {
  const root = temporaryFolder();
  const index = new WorkspaceIndex(root, judge);
  for (const steps of rounds) {
    for (const [op, from, to] of steps) {
      const path = join(root, from);
      if (op === 'remove') rmSync(path, { recursive: true, force: true });
      else mkdirSync(path, { recursive: true });
      if (op === 'add') writeFileSync(join(path, '.env'), '');
      if (op === 'move' && !to.startsWith(from) && !from.startsWith(to)) {
        mkdirSync(join(root, to), { recursive: true });
        rmSync(join(root, to), { recursive: true });
        renameSync(path, join(root, to));
      }
    }
    const all = readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) =>
      join(root, name),
    );
    expect((await index.current()).secret.toSorted()).toEqual(all.filter(judge).toSorted());
  }
  await index.close();
}

const expectToFollowAnyChanges = () =>
  fc.assert(fc.asyncProperty(fc.array(fc.array(step, { maxLength: 5 })), agreesWithAFreshScan), {
    seed: 1,
    numRuns: 100,
  });

describe.skipIf(process.platform === 'win32')('the index of a workspace', () => {
  test('follows any changes', expectToFollowAnyChanges);

  test.skipIf(process.platform !== 'linux')(
    "misses nothing when the kernel's queue overflows",
    async () => {
      const root = temporaryFolder();
      for (const name of ['busy', 'quiet']) mkdirSync(join(root, name));
      writeFileSync(join(root, 'busy/0'), '');
      const index = new WorkspaceIndex(root, judge);
      await index.current();
      const capacity = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
      for (let at = 0; at <= capacity / 2; at++)
        renameSync(join(root, `busy/${at}`), join(root, `busy/${at + 1}`));
      writeFileSync(join(root, 'quiet/.env'), '');
      expect((await index.current()).secret).toEqual([join(root, 'quiet/.env')]);
      await index.close();
    },
  );

  test('refuses a folder with too many files, until some have gone', async () => {
    const root = temporaryFolder();
    for (const name of ['a', 'b', '.env']) writeFileSync(join(root, name), '');
    const index = new WorkspaceIndex(root, judge, 2);
    await expect(index.current()).rejects.toThrow(/over 2 files.*smaller folder/);
    rmSync(join(root, 'a'));
    expect((await index.current()).secret).toHaveLength(1);
    await index.close();
  });

  test('follows any changes when the system offers no watch', async () => {
    replaceBuiltIn(fs, 'statfsSync', () => {
      throw new Error('ENOSPC');
    });
    await expectToFollowAnyChanges();
  });
});
