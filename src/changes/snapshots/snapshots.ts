import { join, relative, sep } from 'node:path';
import type { Limits } from '../../config/limits.js';
import { HOUR, SECOND } from '../../lib/durations.js';
import { Failure } from '../../lib/failure.js';
import { explainError } from '../../lib/system-errors.js';
import type { PathGuard } from '../../policy/guard.js';
import type { Database } from '../../store/database.js';
import { isInside } from '../../workspace/disk.js';
import type { SavedVersions } from '../saved-versions.js';
import { ProjectView } from './project-view.js';
import type { Listener, ScanRequest, Snapshot } from './snapshot.js';
import { SnapshotStore } from './snapshot-store.js';
import { isLeftOut, reasonOf, type Uncovered } from './state.js';

/** The outermost writable workspace around a path, which one snapshot covers. */
export function snapshotRootOf(guard: PathGuard, path: string): string | undefined {
  const around = guard.workspaces
    .filter(({ root }) => isInside(root, path))
    .sort((left, right) => left.root.length - right.root.length);
  return (around.find(({ access }) => access === 'write') ?? around[0])?.root;
}

export function nameIn(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

/** Fails with `too_slow` when the time is up, while the work goes on. */
export async function waitFor<Result>(work: Promise<Result>, ms: number): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    const message = `Saving the files took over ${ms / SECOND} seconds, and goes on in the background.`;
    timer = setTimeout(() => reject(new Failure('too_slow', message)), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** The snapshot of each workspace, loaded on first use. */
export class Snapshots {
  listener?: (root: string, ...args: Parameters<Listener>) => ReturnType<Listener>;
  private readonly store: SnapshotStore;
  private readonly loaded = new Map<string, Promise<Snapshot | undefined>>();
  private readonly usedAt = new Map<string, number>();
  private readonly scans = new Set<Promise<unknown>>();
  private scanCount = 0;
  private isClosed = false;

  constructor(
    database: Database,
    private readonly saved: SavedVersions,
    private readonly limits: Limits,
  ) {
    this.store = new SnapshotStore(database);
  }

  /** Every scan that starts from now on has this number or a higher one. */
  get nextScan(): number {
    return this.scanCount + 1;
  }

  /** Brings a workspace's snapshot up to date. */
  scan(root: string, request: Omit<ScanRequest, 'number'>): Promise<Snapshot> {
    const number = ++this.scanCount;
    const done = this.open(root).then(async (snapshot) => {
      if (Date.now() - (this.usedAt.get(root) ?? 0) > HOUR) {
        this.store.noteUse(root);
        this.usedAt.set(root, Date.now());
      }
      await snapshot.scan({ ...request, number });
      return snapshot;
    });
    const ended = done.catch(() => undefined).finally(() => this.scans.delete(ended));
    this.scans.add(ended);
    return done;
  }

  /** Saves what is in a folder now. If time runs out it fails, and calls `whenLate` once it is done. */
  async save(
    path: string,
    guard: PathGuard,
    whenLate?: (project: ProjectView) => Promise<unknown>,
  ): Promise<ProjectView> {
    const root = snapshotRootOf(guard, path);
    if (root === undefined) throw new Failure('outside_workspace', `${path} is in no workspace.`);
    const name = nameIn(root, path);
    const saving = this.scan(root, { guard, only: [name] }).then(
      (snapshot) => new ProjectView(snapshot, name),
    );
    return waitFor(saving, this.limits.snapshotMs).catch((error: unknown) => {
      // The next save meets the same failure, and has a caller to tell.
      saving.then(whenLate).catch(() => undefined);
      throw error;
    });
  }

  /** Saves what is at these paths of a workspace, and names what could not come back. */
  async uncovered(root: string, paths: string[], guard: PathGuard): Promise<Uncovered[]> {
    const found: Uncovered[] = paths
      .filter((path) => !isInside(root, path))
      .map((path) => ({ path, reason: 'outside the workspace' }));
    const inside = paths.filter((path) => isInside(root, path));
    if (inside.length === 0) return found;
    const only = inside.map((path) => nameIn(root, path));
    let snapshot: Snapshot;
    try {
      snapshot = await waitFor(this.scan(root, { guard, only }), this.limits.snapshotMs);
    } catch (error) {
      // A full disk could not record a question either, and deleting is how space is freed.
      if (explainError(error)?.code === 'disk_full') return found;
      return [...found, ...inside.map((path): Uncovered => ({ path, reason: 'not saved yet' }))];
    }
    for (const name of only) {
      for await (const batch of snapshot.entries(name)) {
        for (const [inner, file] of batch.filter(([, one]) => isLeftOut(one))) {
          const path = join(root, inner.length > name.length ? inner : name);
          found.push({ path, reason: reasonOf(file) });
        }
      }
    }
    return found;
  }

  /** Forgets the workspaces that have not been used for this long. */
  async prune(ms: number): Promise<void> {
    for (const root of this.store.unusedSince(Date.now() - ms)) {
      const former = this.loaded.get(root);
      const forgotten = (async () => {
        (await former?.catch(() => undefined))?.close(new Error('The snapshot has expired.'));
        this.usedAt.delete(root);
        await this.store.forget(root);
      })();
      // A scan that arrives meanwhile waits, and then starts afresh.
      void this.keep(
        root,
        forgotten.then(() => undefined),
      );
      await forgotten;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const loading of this.loaded.values()) {
      (await loading.catch(() => undefined))?.close(stopping());
    }
    await Promise.all(this.scans);
  }

  private async open(root: string): Promise<Snapshot> {
    if (this.isClosed) throw stopping();
    const loading = this.loaded.get(root);
    if (!loading) return this.keep(root, this.load(root));
    const snapshot = await loading.catch(() => undefined);
    snapshot?.closeIfStoreWasReset();
    if (snapshot && !snapshot.failure) return snapshot;
    if (this.loaded.get(root) === loading) this.loaded.delete(root);
    return this.open(root);
  }

  private keep<Loaded extends Snapshot | undefined>(
    root: string,
    loading: Promise<Loaded>,
  ): Promise<Loaded> {
    this.loaded.set(root, loading);
    // The next `open` loads it again, and reports the failure if that repeats.
    loading.catch(() => undefined);
    return loading;
  }

  private async load(root: string): Promise<Snapshot> {
    const { store, saved, limits } = this;
    const { Snapshot } = await import('./snapshot.js');
    const listener: Listener = (...args) => this.listener?.(root, ...args);
    const snapshot = new Snapshot(root, { store, saved, limits, listener });
    await snapshot.load().catch((error: unknown) => {
      snapshot.close(error as Error);
      throw error;
    });
    return snapshot;
  }
}

function stopping(): Failure {
  return new Failure('stopping', 'Gatehouse is stopping.');
}
