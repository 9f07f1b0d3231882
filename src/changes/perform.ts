import { constants, fstatSync, realpathSync } from 'node:fs';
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
import { stampOf, withoutChangeTime } from '../lib/file-stamp.js';
import { fold, isRespelling, retryIfLocked, statIfPresent } from '../workspace/disk.js';
import { InPlaceWriter } from './in-place-writer.js';
import { MEGABYTE } from './limits.js';
import { contentOf, type SavedVersions } from './saved-versions.js';
import {
  type Content,
  type Entry,
  type FileEntry,
  pathsOf,
  type ResizeStep,
  type Step,
} from './steps.js';

interface OpenFile {
  handle: FileHandle;
  writer: InPlaceWriter;
  /** Fails if the path no longer leads to this file, as after an editor's save by renaming. */
  requireSameFile: () => void;
}

/** A step failed, and so did putting its file back. */
export class StepTorn extends Error {}

/**
 * Carries out one step. If that fails, the path is left as it was, or `StepTorn` is thrown.
 * An append's `offset` is corrected to where its bytes landed.
 */
export async function perform(step: Step, versions: SavedVersions): Promise<void> {
  const { path } = step;
  // A locked file may be saved while the step waits for it, so every attempt checks again.
  const attempt = (act: () => Promise<void>): Promise<void> =>
    retryIfLocked(() => {
      requireAsPlanned(step);
      return act();
    });
  switch (step.op) {
    case 'create':
      requireAsPlanned(step);
      return create(path, step.entry, versions);
    case 'remove':
      return attempt(() => (step.entry.kind === 'folder' ? rmdir(path) : unlink(path)));
    case 'move':
      return attempt(() => rename(path, step.to));
    case 'chmod':
      return attempt(() => chmod(path, step.after));
    case 'rewrite':
      return inPlace(step, (file) => rewrite(file, step, versions));
    default: {
      const bytes = await versions.read(step.content);
      return inPlace(step, (file) => (step.op === 'append' ? append : cut)(file, step, bytes));
    }
  }
}

/** Other programs do not take our locks: one may have saved the file, or put a link in the path. */
function requireAsPlanned(step: Step): void {
  for (const path of pathsOf(step)) {
    const folder = dirname(path);
    if (fold(realpathSync.native(folder)) !== fold(folder)) throw changedMeanwhile(folder);
  }
  if (step.op === 'move') {
    const isTaken = statIfPresent(step.to) && !isRespelling(step.path, step.to);
    if (isTaken) throw changedMeanwhile(step.to);
  } else if (step.op === 'chmod') {
    if (statIfPresent(step.path)?.isSymbolicLink()) throw changedMeanwhile(step.path);
  } else if (step.stamp !== undefined) {
    const stats = statIfPresent(step.path);
    const isSame = stats && withoutChangeTime(stampOf(stats)) === withoutChangeTime(step.stamp);
    if (!isSame) throw changedMeanwhile(step.path);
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

  const file = await retryIfLocked(() => open(path, 'ax', entry.mode));
  try {
    await fillNewFile(file, entry, versions).finally(() => file.close());
  } catch (error) {
    await rollBack(() => retryIfLocked(() => unlink(path)), error);
  }
}

async function fillNewFile(
  file: FileHandle,
  entry: FileEntry,
  versions: SavedVersions,
): Promise<void> {
  for await (const bytes of versions.stream(entry.content)) {
    for (let done = 0; done < bytes.length;) {
      done += (await file.write(bytes, done, bytes.length - done, null)).bytesWritten;
    }
  }
  await setMode(file, entry.mode);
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
async function inPlace(step: Step, work: (file: OpenFile) => Promise<void>): Promise<void> {
  const { path } = step;
  const { O_APPEND, O_NOFOLLOW, O_RDWR } = constants;
  requireAsPlanned(step);
  const handle = await retryIfLocked(() => open(path, O_RDWR | O_NOFOLLOW));
  let appender: FileHandle | undefined;
  try {
    appender = await retryIfLocked(() => open(path, O_RDWR | O_NOFOLLOW | O_APPEND));
    const inodes = [handle, appender].map(({ fd }) => fstatSync(fd, { bigint: true }).ino);
    const requireSameFile = (): void => {
      const stats = statIfPresent(path);
      if (!stats?.isFile() || inodes.some((ino) => ino !== stats.ino)) throw changedMeanwhile(path);
    };
    requireSameFile();
    await work({ handle, writer: new InPlaceWriter(handle.fd, appender.fd, 0), requireSameFile });
  } finally {
    await Promise.all([handle.close(), appender?.close()]);
  }
}

async function rewrite(
  { handle, writer, requireSameFile }: OpenFile,
  step: Step & { op: 'rewrite' },
  versions: SavedVersions,
): Promise<void> {
  const { before, after } = step;
  let hasBegun = false;
  /** The check comes only once the first bytes are in memory, directly before their write. */
  async function fill(content: Content): Promise<void> {
    let position = 0;
    for await (const bytes of versions.stream(content)) {
      if (!hasBegun) requireUnchanged(writer, step, before.content);
      hasBegun = true;
      writer.write(position, bytes);
      position += bytes.length;
      if (position === content.size) writer.cutTo(position);
    }
  }

  writer.end = before.content.size;
  try {
    await fill(after.content);
    requireSameFile();
    await setMode(handle, after.mode);
    await handle.datasync();
  } catch (error) {
    if (!hasBegun) throw error;
    await rollBack(() => fill(before.content).then(() => setMode(handle, before.mode)), error);
  }
}

/** A write within one tick of the file clock leaves the stamp as it was, so small files are compared. */
function requireUnchanged(writer: InPlaceWriter, step: Step, { hash, size }: Content): void {
  const isSame =
    size > MEGABYTE ? writer.size() >= size : contentOf(writer.read(0, size)).hash === hash;
  if (!isSame) throw changedMeanwhile(step.path);
  requireAsPlanned(step);
}

async function append(
  { handle, writer }: OpenFile,
  step: ResizeStep,
  bytes: Buffer,
): Promise<void> {
  requireAsPlanned(step);
  try {
    writer.append(bytes, (offset) => (step.offset = offset));
    await handle.datasync();
  } catch (error) {
    await rollBack(() => writer.cutTo(step.offset), error);
  }
}

async function cut({ handle, writer }: OpenFile, step: ResizeStep, bytes: Buffer): Promise<void> {
  if (!writer.read(step.offset, bytes.length).equals(bytes)) throw changedMeanwhile(step.path);
  writer.end = step.offset + bytes.length;
  try {
    writer.cutTo(step.offset);
    await handle.datasync();
  } catch (error) {
    await rollBack(() => writer.write(step.offset, bytes), error);
  }
}

async function rollBack(takeBack: () => Promise<void> | void, cause: unknown): Promise<never> {
  try {
    await takeBack();
  } catch {
    throw new StepTorn('A file was left half written', { cause });
  }
  throw cause;
}

async function setMode(file: FileHandle, mode: number | undefined): Promise<void> {
  if (mode === undefined || mode === (fstatSync(file.fd).mode & 0o7777)) return;
  await file.chmod(mode).catch(unlessUnsupported);
}

/** FAT and some network disks have no modes. */
function unlessUnsupported(error: unknown): void {
  if (!['ENOTSUP', 'ENOSYS', 'EPERM'].includes(errorCode(error) ?? '')) throw error;
}
