/** Names a saved version. */
export interface Content {
  hash: string;
  size: number;
}

/** A missing mode means the system's default for something new, and no change for a rewrite. */
export interface FileEntry {
  kind: 'file';
  content: Content;
  mode?: number;
}

export type Entry =
  | FileEntry
  | { kind: 'folder'; mode?: number }
  | { kind: 'link'; target: string; toFolder?: boolean };

/** Adds bytes at the end of a file, or takes them out again. */
export interface ResizeStep {
  op: 'append' | 'cut';
  path: string;
  offset: number;
  content: Content;
  stamp?: string;
  /** Set by recovery on a step that may not have happened, or only in part. */
  isInterrupted?: boolean;
}

/** One file system operation. If it has a `stamp`, it runs only while the file still has that stamp. */
export type Step =
  | { op: 'create' | 'remove'; path: string; entry: Entry; stamp?: string }
  | { op: 'rewrite'; path: string; before: FileEntry; after: FileEntry; stamp?: string }
  | ResizeStep
  | { op: 'move'; path: string; to: string }
  | { op: 'chmod'; path: string; before: number; after: number };

/** The mode bit without which a file cannot be rewritten, nor a folder filled. */
export const OWNER_WRITE = 0o200;

const STEPS_AT_ONCE = 32;

const OPPOSITES = { create: 'remove', remove: 'create', append: 'cut', cut: 'append' } as const;

export function invert(step: Step): Step {
  switch (step.op) {
    case 'move':
      return { op: 'move', path: step.to, to: step.path };
    case 'rewrite':
      return { op: 'rewrite', path: step.path, before: step.after, after: step.before };
    case 'chmod':
      return { ...step, before: step.after, after: step.before };
    case 'create':
    case 'remove':
      return { op: OPPOSITES[step.op], path: step.path, entry: step.entry };
    default:
      return { ...step, op: OPPOSITES[step.op], stamp: undefined };
  }
}

export function pathsOf(step: Step): string[] {
  return step.op === 'move' ? [step.path, step.to] : [step.path];
}

/** What a step takes off the disk, and what it puts there. */
export function contentsOf(step: Step): { lost?: Content; gained?: Content } {
  switch (step.op) {
    case 'move':
    case 'chmod':
      return {};
    case 'rewrite':
      return { lost: step.before.content, gained: step.after.content };
    case 'append':
      return { gained: step.content };
    case 'cut':
      return { lost: step.content };
    default:
      if (step.entry.kind !== 'file') return {};
      return step.op === 'create' ? { gained: step.entry.content } : { lost: step.entry.content };
  }
}

/** Whether two entries hold the same thing, whatever their modes. */
export function isSameEntry(left: Entry, right: Entry): boolean {
  if (left.kind === 'file' && right.kind === 'file') {
    return left.content.hash === right.content.hash;
  }
  if (left.kind === 'link' && right.kind === 'link') {
    // Windows reports a junction's target with a backslash at the end.
    return left.target.replace(/\\$/, '') === right.target.replace(/\\$/, '');
  }
  return left.kind === right.kind;
}

/** Splits steps into runs that may go at once: neighbouring files, all new or all removed. */
export function wavesOf(steps: Step[]): Step[][] {
  const waves: Step[][] = [];
  for (const step of steps) {
    const wave = waves.at(-1) ?? [];
    const [first] = wave;
    const fits = first?.op === step.op && isWholeFileStep(first) && isWholeFileStep(step);
    if (fits && wave.length < STEPS_AT_ONCE) wave.push(step);
    else waves.push([step]);
  }
  return waves;
}

function isWholeFileStep(step: Step): boolean {
  return 'entry' in step && step.entry.kind === 'file';
}
