import { constants, realpathSync } from 'node:fs';
import {
  chmod,
  type FileHandle,
  mkdir,
  open,
  rename,
  rmdir,
  symlink,
  unlink,
} from 'node:fs/promises';
import { dirname, isAbsolute } from 'node:path';
import { errorCode, Failure } from '../lib/failure.js';
import { isSameButForLinks, stampOf } from '../lib/file-stamp.js';
import { fold, isRespelling, retryIfLocked, statIfPresent } from '../workspace/disk.js';
import type { SavedVersions } from './saved-versions.js';
import type { Content, Entry, FileEntry, Step } from './steps.js';

/** A step failed, and so did putting its file back. */
export class StepTorn extends Error {}

/** Carries out one step. If that fails, the path is left as it was, or `StepTorn` is thrown. */
export async function perform(step: Step, versions: SavedVersions): Promise<void> {
  requireAsPlanned(step);
  const { path } = step;
  switch (step.op) {
    case 'create':
      return create(path, step.entry, versions);
    case 'remove':
      return retryIfLocked(() => (step.entry.kind === 'folder' ? rmdir(path) : unlink(path)));
    case 'move':
      return retryIfLocked(() => rename(path, step.to));
    case 'rewrite':
      return inPlace(
        path,
        (file) => fill(file, step.after, versions),
        (file) => fill(file, step.before, versions),
      );
    default: {
      const add = (file: FileHandle): Promise<void> =>
        writeAt(file, step.offset, step.content, versions);
      const cut = (file: FileHandle): Promise<void> => file.truncate(step.offset);
      return step.op === 'append' ? inPlace(path, add, cut) : inPlace(path, cut, add);
    }
  }
}

/** Other programs do not take our locks: one may have saved the file, or put a link in the path. */
function requireAsPlanned(step: Step): void {
  for (const path of step.op === 'move' ? [step.path, step.to] : [step.path]) {
    const folder = dirname(path);
    if (fold(realpathSync.native(folder)) !== fold(folder)) throw changedMeanwhile(folder);
  }
  if (step.op === 'move') {
    const isTaken = statIfPresent(step.to) && !isRespelling(step.path, step.to);
    if (isTaken) throw changedMeanwhile(step.to);
  } else if (step.stamp !== undefined) {
    const stats = statIfPresent(step.path);
    if (!stats || !isSameButForLinks(stampOf(stats), step.stamp)) throw changedMeanwhile(step.path);
  }
}

export function changedMeanwhile(path: string): Failure {
  return new Failure(
    'stale',
    `Another program changed ${path} during this call. Nothing was changed. Read it and try again.`,
  );
}

async function create(path: string, entry: Entry, versions: SavedVersions): Promise<void> {
  if (entry.kind === 'link') {
    // Only Windows reads the type. A junction needs no privilege there, but cannot be relative.
    const folderType = isAbsolute(entry.target) ? 'junction' : 'dir';
    return symlink(entry.target, path, entry.toFolder ? folderType : 'file');
  }
  if (entry.kind === 'folder') return createFolder(path, entry.mode);

  const file = await retryIfLocked(() => open(path, 'wx', entry.mode));
  try {
    await fill(file, entry, versions).finally(() => file.close());
  } catch (error) {
    await rollBack(() => retryIfLocked(() => unlink(path)), error);
  }
}

async function createFolder(path: string, mode: number | undefined): Promise<void> {
  try {
    await mkdir(path, { mode });
  } catch (error) {
    // Two changes to different files may both need the same new folder.
    if (errorCode(error) === 'EEXIST' && statIfPresent(path)?.isDirectory()) return;
    throw error;
  }
  if (mode !== undefined) await chmod(path, mode).catch(unlessUnsupported);
}

/** Writing into the file, rather than renaming a new one over it, keeps its inode and hard links. */
async function inPlace(
  path: string,
  work: (file: FileHandle) => Promise<void>,
  takeBack: (file: FileHandle) => Promise<void>,
): Promise<void> {
  const file = await retryIfLocked(() => open(path, constants.O_RDWR | constants.O_NOFOLLOW));
  try {
    await work(file);
    await file.datasync();
  } catch (error) {
    await rollBack(() => takeBack(file), error);
  } finally {
    await file.close();
  }
}

async function rollBack(takeBack: () => Promise<void>, cause: unknown): Promise<never> {
  await takeBack().catch(() => {
    throw new StepTorn('A file was left half written', { cause });
  });
  throw cause;
}

async function fill(file: FileHandle, entry: FileEntry, versions: SavedVersions): Promise<void> {
  await writeAt(file, 0, entry.content, versions);
  const { size, mode } = await file.stat();
  if (size > entry.content.size) await file.truncate(entry.content.size);
  if (entry.mode !== undefined && entry.mode !== (mode & 0o7777)) {
    await file.chmod(entry.mode).catch(unlessUnsupported);
  }
}

async function writeAt(
  file: FileHandle,
  offset: number,
  content: Content,
  versions: SavedVersions,
): Promise<void> {
  let position = offset;
  for await (const chunk of versions.stream(content)) {
    for (let done = 0; done < chunk.length;) {
      const { bytesWritten } = await file.write(chunk, done, chunk.length - done, position);
      done += bytesWritten;
      position += bytesWritten;
    }
  }
}

/** FAT and some network disks have no modes. */
function unlessUnsupported(error: unknown): void {
  if (!['ENOTSUP', 'ENOSYS', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
}
