import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import { SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { withTimeLimit } from '../../lib/time-limit.js';
import { newId } from '../../lib/secrets.js';
import type { PathGuard } from '../../policy/guard.js';
import type { Database } from '../../store/database.js';
import type { Actor } from '../actor.js';
import type { Changes } from '../changes.js';
import type { Restored } from '../checkpoint-source.js';
import { PRUNE_AFTER_BYTES } from '../limits.js';
import type { Hold } from '../saved-versions.js';
import type { Content } from '../steps.js';
import { type Checkpoint, CheckpointStore } from './checkpoint-store.js';
import { RETENTION, type Retention, TIME_LIMIT } from './limits.js';
import { Lister } from './listing.js';
import { Restoration } from './restoring.js';
import { isSame, isSaved, type ProjectState } from './state.js';
import { Survey, type SurveyRequest } from './survey.js';

/** A call that asks for a checkpoint may just have had one taken for it. */
const REUSE_MS = 10 * SECOND;

type GuardedActor = Actor & { guard: PathGuard };

export interface Taken {
  checkpoint: Checkpoint;
  state: ProjectState;
}

/** Snapshots of whole projects, kept in Gatehouse's own folder where no tool can read them. */
export class Checkpoints {
  private readonly store: CheckpointStore;
  private readonly lister: Lister;
  /** Pruning must not take a content that a snapshot in progress counts on. */
  private readonly turns = new Mutex();
  private bytesAtPrune = 0;

  constructor(
    database: Database,
    homeFolder: string,
    private readonly changes: Changes,
    private readonly retention: Retention = RETENTION,
  ) {
    this.store = new CheckpointStore(database);
    this.lister = new Lister(join(homeFolder, 'checkpoints', 'empty.git'));
  }

  find(id: string): Checkpoint | undefined {
    return this.store.find(id);
  }

  list(): Checkpoint[] {
    return this.store.list();
  }

  take(root: string, actor: GuardedActor, also?: string[]): Promise<Taken> {
    return withTimeLimit(TIME_LIMIT, (signal) =>
      this.turns.runExclusive(async () => {
        const { saved } = this.changes;
        if (saved.addedBytes - this.bytesAtPrune > PRUNE_AFTER_BYTES) await this.pruneNow();
        const request = { root, guard: actor.guard, signal, also };
        return saved.holding((hold) => this.snapshot(request, actor, hold));
      }),
    );
  }

  async preview(id: string, guard: PathGuard): Promise<string> {
    const { root, wanted, also } = this.target(id);
    const previous = this.store.stateOf(this.store.latest(root));
    const present = await withTimeLimit(TIME_LIMIT, (signal) =>
      new Survey({ root, guard, signal, also }, this.lister).take(previous),
    );
    return new Restoration(root, guard, wanted, present).describe();
  }

  async restore(id: string, actor: GuardedActor): Promise<Restored> {
    const { root, wanted, also } = this.target(id);
    let restored: Restored = { text: '' };
    const made = await this.changes.make({ actor, paths: [root], undoes: id }, async (draft) => {
      const { checkpoint, state } = await this.take(root, actor, also);
      const restoration = new Restoration(root, actor.guard, wanted, state);
      await restoration.plan(draft);
      restored = { checkpointId: checkpoint.id, text: restoration.describe() };
    });
    return { ...restored, changeId: made.id };
  }

  /** Prunes the changes too, since one sweep of the saved versions serves both. */
  prune(): Promise<void> {
    return this.turns.runExclusive(() => this.pruneNow());
  }

  private async snapshot(
    request: SurveyRequest,
    { tool, client }: Actor,
    hold: Hold,
  ): Promise<Taken> {
    const { root } = request;
    const latest = this.store.latest(root);
    const previous = this.store.stateOf(latest);
    const added: Content[] = [];
    const state = await new Survey(request, this.lister).take(previous, async (bytes) => {
      const content = await this.changes.saved.save(bytes, hold);
      added.push(content);
      return content;
    });
    await this.changes.saved.flush(added);
    if (latest && Date.now() - latest.at < REUSE_MS && isSameState(previous, state)) {
      return { checkpoint: latest, state };
    }

    const saved = [...state.values()].filter(isSaved);
    const checkpoint = {
      id: newId('checkpoint'),
      at: Date.now(),
      root,
      tool,
      client: client ?? null,
      files: saved.length,
      bytes: saved.reduce((sum, { size }) => sum + size, 0),
    };
    this.store.add(checkpoint, previous, state);
    return { checkpoint, state };
  }

  private target(id: string): { root: string; wanted: ProjectState; also: string[] } {
    const checkpoint = this.store.find(id);
    if (!checkpoint) throw new Failure('not_found', `${id} has expired. See list_changes.`);
    const wanted = this.store.stateOf(checkpoint);
    const also = [...wanted].filter(([, file]) => isSaved(file)).map(([name]) => name);
    return { root: checkpoint.root, wanted, also };
  }

  private async pruneNow(): Promise<void> {
    this.bytesAtPrune = this.changes.saved.addedBytes;
    this.store.prune(this.retention);
    await this.changes.prune();
  }
}

function isSameState(left: ProjectState, right: ProjectState): boolean {
  return (
    left.size === right.size && [...left].every(([name, file]) => isSame(file, right.get(name)))
  );
}
