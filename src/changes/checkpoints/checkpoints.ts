import { LRUCache } from 'lru-cache';
import { DAY, SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { newId } from '../../lib/secrets.js';
import type { PathGuard } from '../../policy/guard.js';
import type { Database } from '../../store/database.js';
import type { Actor } from '../actor.js';
import { inBatches } from '../batches.js';
import type { Changes } from '../changes.js';
import type { Preview, Restored } from '../checkpoint-source.js';
import { PRUNE_AFTER_BYTES } from '../limits.js';
import { PathLocks } from '../locks.js';
import { requireWritable } from '../permission.js';
import type { Snapshots } from '../snapshots/snapshots.js';
import { isSaved, type ProjectState } from '../snapshots/state.js';
import { type Checkpoint, CheckpointStore } from './checkpoint-store.js';
import { RETENTION, type Retention } from './limits.js';
import { Restoration } from './restoring.js';

const MAX_REMEMBERED = 1000;
/** A call that asks for a checkpoint may just have had one taken for it. */
const REUSE_MS = 10 * SECOND;

type GuardedActor = Actor & { guard: PathGuard };

export interface Taken {
  checkpoint: Checkpoint;
  /** How many files could not be saved. */
  omits: number;
}

/** Whole projects as they once were, kept in Gatehouse's own folder where no tool can read them. */
export class Checkpoints {
  private readonly store: CheckpointStore;
  private readonly turns = new PathLocks();
  /** Each project's last checkpoint, with the version of the snapshot that it was made from. */
  private readonly latest = new LRUCache<string, Taken & { version: string }>({
    max: MAX_REMEMBERED,
  });
  /** The token of the last preview that each grant, or the owner, saw of each checkpoint. */
  private readonly previews = new LRUCache<string, string>({ max: MAX_REMEMBERED, ttl: DAY });
  private bytesAtPrune = 0;

  constructor(
    database: Database,
    private readonly snapshots: Snapshots,
    private readonly changes: Changes,
    private readonly retention: Retention = RETENTION,
  ) {
    this.store = new CheckpointStore(database);
  }

  find(id: string): Checkpoint | undefined {
    return this.store.find(id);
  }

  list(): Checkpoint[] {
    return this.store.list();
  }

  async take(root: string, { tool, client, guard }: GuardedActor): Promise<Taken> {
    const { snapshot, state } = await this.snapshots.save(root, guard);
    // The lock is on a name of its own, so that a project inside another does not wait for it.
    return this.turns.holding([`${root}\0`], () =>
      this.changes.saved.holding(async (hold) => {
        const version = `${snapshot.id} ${snapshot.version}`;
        const last = this.latest.get(root);
        const same = last?.version === version && this.find(last.checkpoint.id) ? last : undefined;
        if (same && Date.now() - same.checkpoint.at < REUSE_MS) return same;

        this.latest.delete(root);
        const files = same ? undefined : await state();
        const { omits, ...size } = same
          ? { ...same.checkpoint, omits: same.omits }
          : await measure(files, hold);
        const facts = {
          id: newId('checkpoint'),
          at: Date.now(),
          root,
          tool,
          client: client ?? null,
        };
        const checkpoint = { ...size, ...facts };
        await snapshot.flush();
        await this.store.add(checkpoint, files);
        this.latest.set(root, { checkpoint, omits, version });
        return { checkpoint, omits };
      }),
    );
  }

  /** The viewer's next restore must do just this. `keepsEarlier` leaves an earlier preview binding. */
  async preview(
    id: string,
    viewer: Pick<GuardedActor, 'guard' | 'grantId'>,
    keepsEarlier = false,
  ): Promise<Preview> {
    const { preview } = await this.compare(id, viewer.guard);
    const key = previewKey(id, viewer);
    if (!keepsEarlier || !this.previews.has(key)) this.previews.set(key, preview.token);
    return preview;
  }

  /** Refuses if it would no longer do what the preview showed: the given one, or else the actor's last. */
  async restore(id: string, actor: GuardedActor, token?: string): Promise<Restored> {
    const { root } = this.require(id);
    requireWritable(actor.guard, root);
    const key = previewKey(id, actor);
    let restored: Restored = { text: '' };
    const made = await this.changes.make({ actor, paths: [root], undoes: id }, async (draft) => {
      const { checkpoint } = await this.take(root, actor);
      const restoration = await this.compare(id, actor.guard);
      const { text, token: present, notRestored } = restoration.preview;
      if ((token ?? this.previews.get(key) ?? present) !== present) {
        this.previews.set(key, present);
        throw new Failure(
          'stale_preview',
          `The project has changed since the preview, so nothing was restored. Review what a restore would do now, and then ask again.\n${text}`,
          { preview: present },
        );
      }
      await restoration.plan(draft);
      if (draft.steps.length === 0 && notRestored > 0) {
        throw new Failure('not_restored', `Nothing could be restored.\n${text}`);
      }
      restored = { checkpointId: checkpoint.id, text, notRestored: notRestored || undefined };
    });
    this.previews.delete(key);
    return { ...restored, changeId: made.id };
  }

  async pruneIfDue(): Promise<void> {
    if (this.changes.saved.addedBytes - this.bytesAtPrune > PRUNE_AFTER_BYTES) await this.prune();
  }

  /** Prunes the changes too, since one sweep of the saved versions serves both. */
  async prune(): Promise<void> {
    this.bytesAtPrune = this.changes.saved.addedBytes;
    this.store.prune(this.retention);
    await this.changes.store.runs.prune();
    await this.snapshots.prune(this.retention.ms);
    await this.changes.prune();
  }

  private async compare(id: string, guard: PathGuard): Promise<Restoration> {
    const checkpoint = this.require(id);
    const wanted = await this.store.stateOf(checkpoint);
    const { state } = await this.snapshots.save(checkpoint.root, guard);
    return Restoration.between(checkpoint.root, guard, wanted, await state());
  }

  private require(id: string): Checkpoint {
    const checkpoint = this.store.find(id);
    if (!checkpoint) throw new Failure('not_found', `${id} has expired. See list_changes.`);
    return checkpoint;
  }
}

function previewKey(id: string, { grantId = 'owner' }: Pick<Actor, 'grantId'>): string {
  return `${id} ${grantId}`;
}

/** Counts the files, and holds their contents against a sweep. */
async function measure(
  state: ProjectState | undefined,
  hold: Set<string>,
): Promise<Record<'files' | 'bytes' | 'omits', number>> {
  const sums = { files: 0, bytes: 0, omits: 0 };
  for await (const batch of inBatches([...(state?.values() ?? [])])) {
    for (const file of batch) {
      hold.add(file.content);
      sums.files += Number(isSaved(file));
      sums.omits += Number(file.kind === 'unsaved');
      sums.bytes += file.size;
    }
  }
  return sums;
}
