import { join } from 'node:path';
import { errorCode, Failure, messageOf } from '../platform/failure.js';
import { newId } from '../platform/secrets.js';
import type { Database } from '../store/database.js';
import type { Actor } from './actor.js';
import { type ChangeRecord, ChangeStore } from './change-store.js';
import { statIfPresent } from './disk.js';
import { Draft } from './draft.js';
import { MEGABYTE } from './limits.js';
import { PathLocks } from './locks.js';
import { changedMeanwhile, perform, StepTorn } from './perform.js';
import { SavedVersions } from './saved-versions.js';
import { contentsOf, invert, type Step } from './steps.js';
import { SeenVersions, versionOf } from './versions.js';

const PRUNE_AFTER_BYTES = 100 * MEGABYTE;

export interface ChangeRequest {
  actor: Actor;
  /** The files and folders to work on, real and absolute. No other change to them runs meanwhile. */
  paths: string[];
  /** Paths that the plan only reads, and that must hold still too. */
  reads?: string[];
  /** The change or checkpoint that this one takes back. */
  undoes?: string;
  id?: string;
  /** Plans the change in full, and stops there. */
  isDryRun?: boolean;
}

export interface Made {
  /** Undefined if nothing had to change. */
  id?: string;
  steps: Step[];
  /** The version that each of the request's files now has. */
  versions: Map<string, string>;
}

/** Makes every change to files: in turn, all or nothing, and with what it replaced kept for undo. */
export class Changes {
  readonly store: ChangeStore;
  readonly saved: SavedVersions;
  readonly seen: SeenVersions;
  private readonly locks = new PathLocks();
  private bytesSincePrune = 0;

  constructor(database: Database, homeFolder: string) {
    this.store = new ChangeStore(database);
    this.saved = new SavedVersions(join(homeFolder, 'versions'));
    this.seen = new SeenVersions(database);
  }

  make(request: ChangeRequest, plan: (draft: Draft) => Promise<void>): Promise<Made> {
    const { actor, paths, reads = [] } = request;
    return this.locks.holding([...paths, ...reads], async () => {
      if (this.bytesSincePrune > PRUNE_AFTER_BYTES) await this.prune();
      return this.saved.holding(async (hold) => {
        const draft = new Draft(actor, this.saved, hold);
        try {
          await plan(draft);
        } finally {
          // A plan that fails has filled the store too.
          this.bytesSincePrune += draft.savedBytes;
        }
        const { steps } = draft;
        const before = versionsOf(paths);
        if (steps.length === 0 || request.isDryRun) return { steps, versions: before };

        await actor.review?.(draft.reachBeyond(paths));
        const id = await this.carryOut(request, steps);
        const versions = versionsOf(paths);
        if (actor.grantId) this.noteOwnWrites(actor.grantId, before, versions);
        return { id, steps, versions };
      });
    });
  }

  async prune(): Promise<void> {
    this.bytesSincePrune = 0;
    this.seen.prune();
    this.store.prune();
    await this.saved.sweep((hash) => this.store.needs(hash));
  }

  private async carryOut(request: ChangeRequest, steps: Step[]): Promise<string> {
    const { actor, paths, id = newId('change'), undoes = null } = request;
    const client = actor.client ?? null;
    const change: ChangeRecord = { id, at: Date.now(), tool: actor.tool, client, undoes };
    await this.saved.flush(steps.flatMap((step) => contentsOf(step).lost ?? []));
    actor.signal?.throwIfAborted();
    this.store.begin(change, paths, steps);

    let done = 0;
    try {
      for (const step of steps) {
        if (done > 0) this.store.noteBegun(id, done + 1);
        await perform(step, this.saved);
        done += 1;
      }
      this.store.complete(change);
      return id;
    } catch (error) {
      if (error instanceof StepTorn) throw this.leftPartly(id, done + 1, error.cause);
      await this.rollBack(id, steps.slice(0, done), error);
      throw errorCode(error) === 'ENOTEMPTY' ? changedMeanwhile(paths.join(', ')) : error;
    }
  }

  private async rollBack(id: string, done: Step[], cause: unknown): Promise<void> {
    for (const [position, step] of [...done.entries()].reverse()) {
      try {
        this.store.noteBegun(id, position + 1);
      } catch {
        // A full disk may be why the change failed, and must not stop the files from going back.
      }
      try {
        await perform(invert(step), this.saved);
      } catch (error) {
        // A new folder stays if someone else has put a file in it.
        if (errorCode(error) !== 'ENOTEMPTY') throw this.leftPartly(id, position + 1, cause);
      }
    }
    this.store.forget(id);
  }

  private leftPartly(id: string, begun: number, cause: unknown): Failure {
    this.store.completePartly(id, begun);
    return new Failure(
      'partly_applied',
      `The change failed (${messageOf(cause)}) and could not be fully taken back. What it replaced is kept: mend the cause, then undo it with force.`,
      { change_id: id },
    );
  }

  /** A grant knows what it wrote, unless it edited a version that it had not seen. */
  private noteOwnWrites(grantId: string, before: Made['versions'], after: Made['versions']): void {
    for (const [path, version] of after) {
      const seen = this.seen.lastSeen(grantId, path);
      const wasCurrent = seen === undefined || !before.has(path) || seen === before.get(path);
      if (wasCurrent) this.seen.note(grantId, path, version);
    }
  }
}

function versionsOf(paths: string[]): Map<string, string> {
  const versions = new Map<string, string>();
  for (const path of paths) {
    const stats = statIfPresent(path);
    if (stats?.isFile()) versions.set(path, versionOf(stats));
  }
  return versions;
}
