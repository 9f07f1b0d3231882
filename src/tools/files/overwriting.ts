import type { Draft } from '../../changes/draft.js';
import { type SeenVersions, versionOf } from '../../changes/versions.js';
import { Failure } from '../../platform/failure.js';

/** Fails if the file has changed since this grant read it. A file it never read passes. */
export async function requireFresh(draft: Draft, seen: SeenVersions, path: string): Promise<void> {
  const { kind, onDisk } = await draft.tree.look(path);
  const lastSeen = seen.lastSeen(draft.actor.grantId ?? '', path);
  if (kind !== 'file' || !onDisk || lastSeen === undefined) return;
  if (lastSeen !== versionOf(onDisk.stats)) throw stale(draft, path);
}

export function stale(draft: Draft, path: string): Failure {
  return new Failure(
    'stale',
    `${draft.show(path)} has changed since you read it. Nothing was changed. Read it again first.`,
  );
}

/** Fails unless the path is free, or holds a file or link that the caller asked to replace. */
export async function requireRoom(
  draft: Draft,
  seen: SeenVersions,
  path: string,
  overwrite: boolean | undefined,
): Promise<void> {
  const { kind } = await draft.tree.look(path);
  if (kind === 'absent') return;
  if (kind !== 'folder' && overwrite) return requireFresh(draft, seen, path);
  const advice =
    kind === 'folder'
      ? 'It is a folder, which is never replaced: give the full new path.'
      : 'Choose another path, or pass overwrite=true.';
  throw new Failure(
    'already_exists',
    `${draft.show(path)} already exists. Nothing was changed. ${advice}`,
  );
}
