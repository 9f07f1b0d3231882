import type { BigIntStats } from 'node:fs';
import { stampOf, withoutChangeTime } from '../../lib/file-stamp.js';

/**
 * What stood under one name. The bytes of an `unsaved` or `excluded` one, and anything inside it,
 * cannot come back: the first could not be saved, and the second is not meant to be.
 */
export interface FileState {
  kind: 'file' | 'link' | 'folder' | 'unsaved' | 'excluded';
  /** A file's SHA-256, a link's target, or the `Reason` why it is not saved. */
  content: string;
  size: number;
  mode: number;
  /** While this stays the same, the file need not be read again. */
  stamp: string;
}

export type Reason =
  | 'ignored'
  | 'secret'
  | 'git history'
  | 'too large'
  | 'unreadable'
  | 'over the limit'
  | 'disk nearly full'
  | 'not saved yet'
  | 'outside the workspace';

/** Something that cannot come back. */
export interface Uncovered {
  path: string;
  reason: Reason;
}

/** By name from the project's root, with forward slashes. */
export type ProjectState = Map<string, FileState>;

export function isSaved({ kind }: FileState): boolean {
  return kind === 'file' || kind === 'link';
}

export function isLeftOut(file: FileState | undefined): boolean {
  return file?.kind === 'unsaved' || file?.kind === 'excluded';
}

/** Older checkpoints hold no reasons. */
export function reasonOf({ kind, content }: FileState): Reason {
  return (content || (kind === 'unsaved' ? 'too large' : 'ignored')) as Reason;
}

export function isSame(left: FileState | undefined, right: FileState | undefined): boolean {
  if (!left || !right) return left === right;
  if (isLeftOut(left) && identityOf(left) !== identityOf(right)) return false;
  return left.kind === right.kind && left.content === right.content && left.mode === right.mode;
}

/** A folder's own stamp moves with every name in it, so a folder is known by its identity instead. */
export function entryStamp(stats: BigIntStats): string {
  return stats.isDirectory() ? `${stats.ino} folder ${stats.birthtimeNs}` : stampOf(stats);
}

/** True for a folder that is left out, too. */
export function isFolder(file: FileState | undefined): boolean {
  return file?.stamp.includes(' folder ') === true;
}

/** The part of a stamp that survives a rename. */
export function identityOf({ stamp }: FileState): string {
  return withoutChangeTime(stamp);
}

/** The name and each folder above it, deepest first. */
export function withFolders(name: string): string[] {
  const end = name.lastIndexOf('/');
  return end < 0 ? [name] : [name, ...withFolders(name.slice(0, end))];
}
