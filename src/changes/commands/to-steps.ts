import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inBatches } from '../batches.js';
import type { Difference } from '../snapshots/snapshot.js';
import {
  type FileState,
  identityOf,
  isLeftOut,
  isSame,
  reasonOf,
  type Uncovered,
  withFolders,
} from '../snapshots/state.js';
import { type Entry, OWNER_WRITE, type Step } from '../steps.js';

export interface Outcome {
  steps: Step[];
  lost: Uncovered[];
}

/** The entry that stands for a saved file, a link or a folder. A folder stays writable until it is filled. */
export function entryOf(path: string, { kind, content, size, mode }: FileState): Entry {
  if (kind === 'file') return { kind, content: { hash: content, size }, mode };
  if (kind === 'folder') return { kind, mode: mode | OWNER_WRITE };
  return { kind: 'link', target: content, toFolder: isFolder(resolve(dirname(path), content)) };
}

/** Adds the steps that lead from each `before` to its `after`. The differences are in order of name. */
export async function addSteps(root: string, found: Difference[], outcome: Outcome): Promise<void> {
  const moves = await findMoves(found);
  const differences = moves.size > 0 ? await afterMoves(found, moves) : found;
  const destinations = new Set([...moves.values()].flatMap((to) => withFolders(to).slice(1)));
  const [parents, removals, rest]: [Step[], Step[], Step[]] = [[], [], []];
  const [firstModes, lastModes]: [Step[], Step[]] = [[], []];
  for await (const batch of inBatches(differences)) {
    for (const { name, before, after } of batch) {
      const path = join(root, name);
      if (isSame(before, after) || isOnlyReclassified({ name, before, after })) continue;
      // In either direction, a folder is writable while the steps inside it run.
      const [from, to] = [before, after].map((one) =>
        one?.kind === 'folder' ? one.mode : undefined,
      );
      if (from !== undefined) firstModes.push(...chmodSteps(path, from, from | OWNER_WRITE));
      if (to !== undefined) lastModes.push(...chmodSteps(path, (from ?? to) | OWNER_WRITE, to));
      if (from !== undefined && to !== undefined) continue;
      if (before && isLeftOut(before)) {
        outcome.lost.push({ path, reason: reasonOf(before) });
        continue;
      }
      const [old, next] = [before, isLeftOut(after) ? undefined : after].map(
        (file) => file && entryOf(path, file),
      );
      if (old?.kind === 'file' && next?.kind === 'file') {
        rest.push({ op: 'rewrite', path, before: old, after: next });
        continue;
      }
      if (old)
        (destinations.has(name) ? parents : removals).push({ op: 'remove', path, entry: old });
      if (next) (destinations.has(name) ? parents : rest).push({ op: 'create', path, entry: next });
      // Undo leaves a file that it holds no copy of, since that may be the only one.
      if (after?.kind === 'unsaved') outcome.lost.push({ path, reason: reasonOf(after) });
    }
  }
  const moved = [...moves].map(([from, to]): Step => ({
    op: 'move',
    path: join(root, from),
    to: join(root, to),
  }));
  outcome.steps = outcome.steps.concat(
    parents,
    moved,
    firstModes,
    removals.reverse(),
    rest,
    lastModes.reverse(),
  );
}

function chmodSteps(path: string, before: number, after: number): Step[] {
  return before === after ? [] : [{ op: 'chmod', path, before, after }];
}

/** Renames of folders and of files that are not saved, which only a move can take back whole. */
async function findMoves(differences: Difference[]): Promise<Map<string, string>> {
  const arrivals = new Map<string, Difference>();
  for await (const batch of inBatches(differences)) {
    for (const one of batch) if (!one.before && one.after) arrivals.set(identityOf(one.after), one);
  }
  const moves = new Map<string, string>();
  const taken = new Set<string>();
  for await (const batch of inBatches(arrivals.size > 0 ? differences : [])) {
    for (const { name, before, after } of batch) {
      const arrival = before?.stamp && !after ? arrivals.get(identityOf(before)) : undefined;
      if (!arrival || (before?.kind === 'file' && arrival.after?.kind === 'file')) continue;
      const isCarried =
        withFolders(name).some((one) => moves.has(one)) ||
        withFolders(arrival.name).some((one) => taken.has(one));
      if (isCarried) continue;
      moves.set(name, arrival.name);
      taken.add(arrival.name);
    }
  }
  return moves;
}

/** What still differs once the moves are made, in order of name. */
async function afterMoves(found: Difference[], moves: Map<string, string>): Promise<Difference[]> {
  const byName = new Map<string, Difference>();
  for await (const batch of inBatches(found)) {
    for (const { name, before, after } of batch) {
      const from = withFolders(name).find((one) => moves.has(one));
      const now = from === undefined ? name : moves.get(from) + name.slice(from.length);
      if (before) byName.set(now, { ...byName.get(now), name: now, before });
      if (after) byName.set(name, { ...byName.get(name), name, after });
    }
  }
  // What a folder held while it was left out only seems new under its new name.
  const wasHidden = ({ name }: Difference): boolean =>
    withFolders(name)
      .slice(1)
      .some((folder) => {
        const one = byName.get(folder);
        return one !== undefined && isLeftOut(one.before) && isOnlyReclassified(one);
      });
  const left: Difference[] = [];
  for await (const batch of inBatches([...byName.values()])) {
    left.push(
      ...batch.filter(
        (one) => !isSame(one.before, one.after) && !isOnlyReclassified(one) && !wasHidden(one),
      ),
    );
  }
  return left.sort((one, other) => (one.name < other.name ? -1 : 1));
}

/** True for an unchanged file that a new name or rule has taken into the snapshot or out of it. */
function isOnlyReclassified({ before, after }: Difference): boolean {
  if (!before || !after || !(isLeftOut(before) || isLeftOut(after))) return false;
  return identityOf(before) === identityOf(after);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
