import { isRespelling } from '../workspace/disk.js';
import { planResize } from './append-reversal.js';
import { inBatches } from './batches.js';
import type { Draft } from './draft.js';
import { currentMode, sizeOf } from './item.js';
import { type Entry, invert, isSameEntry, type Step } from './steps.js';
import { removeTree } from './trees.js';

type StepOf<Op> = Step & { op: Op };

/** What stood in the way of taking a step back. */
export interface Obstacle {
  path: string;
  /**
   * `changed`: force would replace it. `stuck`: force cannot help.
   * `occupied`: a new folder that now holds other files, and simply stays.
   */
  reason: 'changed' | 'stuck' | 'occupied';
}

type Outcome = Promise<Obstacle['reason'] | undefined>;

/** Plans the inverse of each step, last first. A step with an obstacle is left out. */
export async function planReversal(
  draft: Draft,
  steps: Step[],
  isForced: (step: Step) => boolean,
): Promise<Obstacle[]> {
  const obstacles = new Map<string, Obstacle>();
  for await (const batch of inBatches(steps.toReversed())) {
    for (const step of batch) {
      const reason = await planStep(draft, invert(step), isForced(step));
      if (reason) obstacles.set(step.path, { path: step.path, reason });
    }
  }
  return [...obstacles.values()];
}

function planStep(draft: Draft, step: Step, force: boolean): Outcome {
  switch (step.op) {
    case 'create':
      return restore(draft, step.path, step.entry, force);
    case 'remove':
      return remove(draft, step.path, step.entry, force);
    case 'rewrite':
      return rewrite(draft, step, force);
    case 'move':
      return move(draft, step, force);
    case 'chmod':
      return chmod(draft, step, force);
    default:
      return planResize(draft, step, force);
  }
}

async function holds(draft: Draft, path: string, entry: Entry): Promise<boolean> {
  const item = await draft.tree.look(path);
  if (item.kind !== entry.kind) return false;
  if (entry.kind === 'file' && sizeOf(item) !== entry.content.size) return false;
  return isSameEntry(await draft.keep(path), entry);
}

async function restore(draft: Draft, path: string, entry: Entry, force: boolean): Outcome {
  if (await holds(draft, path, entry)) return undefined;
  const { kind } = await draft.tree.look(path);
  if (kind !== 'absent' && !force) return 'changed';
  const isRewrite = kind === 'file' && entry.kind === 'file';
  if (kind !== 'absent' && !isRewrite) await removeTree(draft, path);
  await draft.put(path, entry, { isRestoring: true });
  return undefined;
}

async function remove(draft: Draft, path: string, entry: Entry, force: boolean): Outcome {
  const { kind } = await draft.tree.look(path);
  if (kind === 'absent') return undefined;
  if (kind === 'folder' && (await draft.tree.list(path)).length > 0) return 'occupied';
  if (!force && !(await holds(draft, path, entry))) return 'changed';
  await draft.remove(path);
  return undefined;
}

async function rewrite(draft: Draft, step: StepOf<'rewrite'>, force: boolean): Outcome {
  const { path, before, after } = step;
  if (!(await holds(draft, path, before))) {
    const isBackAlready = await holds(draft, path, after);
    return force || isBackAlready ? restore(draft, path, after, force) : 'changed';
  }
  // A mode that someone set later is not this change's to take back.
  const mode = before.mode === after.mode ? undefined : after.mode;
  await draft.put(path, { ...after, mode }, { isRestoring: true });
  return undefined;
}

async function chmod(draft: Draft, step: StepOf<'chmod'>, force: boolean): Outcome {
  const mode = currentMode(await draft.tree.look(step.path));
  if (mode === undefined || mode === step.after) return undefined;
  if (mode !== step.before && !force) return 'changed';
  await draft.chmod(step.path, step.after);
  return undefined;
}

async function move(draft: Draft, { path, to }: StepOf<'move'>, force: boolean): Outcome {
  const isTaken = (await draft.tree.look(to)).kind !== 'absent' && !isRespelling(path, to);
  if ((await draft.tree.look(path)).kind === 'absent') return isTaken ? undefined : 'stuck';
  if (isTaken && !force) return 'changed';
  if (isTaken) await removeTree(draft, to);
  await draft.move(path, to);
  return undefined;
}
