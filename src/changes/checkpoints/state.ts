/**
 * What stood under one name. Only a `file` or a `link` can be restored. The others are noted so that
 * a restore leaves them alone: `unsaved` was too large or unreadable, and `excluded` was ignored or
 * secret, together with anything inside it.
 */
export interface FileState {
  kind: 'file' | 'link' | 'unsaved' | 'excluded';
  /** A file's SHA-256, or a link's target. */
  content: string;
  size: number;
  mode: number;
  /** While this stays the same, the file need not be read again. Empty if that is not certain. */
  stamp: string;
}

/** By name from the project's root, with forward slashes. */
export type ProjectState = Map<string, FileState>;

export function isSaved({ kind }: FileState): boolean {
  return kind === 'file' || kind === 'link';
}

export function isSame(left: FileState, right: FileState | undefined): boolean {
  return left.kind === right?.kind && left.content === right.content && left.mode === right.mode;
}

/** The name and each folder above it, deepest first. */
export function withFolders(name: string): string[] {
  const end = name.lastIndexOf('/');
  return end < 0 ? [name] : [name, ...withFolders(name.slice(0, end))];
}
