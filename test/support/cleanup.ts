import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const pending: (() => unknown)[] = [];

/** Runs when the test file ends, newest first. */
export function onCleanUp(work: () => unknown) {
  pending.unshift(work);
}

export async function cleanUp() {
  for (const work of pending.splice(0)) await work();
}

export function temporaryFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'gatehouse-')));
  onCleanUp(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
