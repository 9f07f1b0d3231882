import { accessSync, type BigIntStats, constants, type Dirent, readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { SECOND } from '../lib/durations.js';
import { Failure } from '../lib/failure.js';
import { stampOf } from '../lib/file-stamp.js';
import { FolderWatch } from '../os/folder-watch.js';
import { entryAt, identityOf } from './entries.js';

const MAX_ENTRIES = 500_000;
const SLICE_MS = 10;
const MAX_REPORTED_NAMES = 1000;
/** A folder of this size has tens of thousands of entries, and is listed in the background. */
const LARGE_FOLDER_BYTES = 256 * 1024;
/** Some disks keep times so coarsely that a second change within this would leave the same stamp. */
const COARSE_TIME_MS = 2 * SECOND;
/** Installed packages hold files that look like secrets, such as certificate bundles. */
const PACKAGE_FOLDERS = new Set(['node_modules', 'site-packages']);

/** `git` is a `.git` of any type. A `head` may mark a bare repository. */
export type Kind = 'secret' | 'autostart' | 'git' | 'head' | 'unlistable';
export type Findings = Record<Kind, string[]>;
/** Says what a path is by its name alone. Nothing at or below a `skipped` one is looked at. */
export type Classifier = (path: string) => 'secret' | 'autostart' | 'skipped' | undefined;

interface Folder {
  path: string;
  children: Map<string, Folder>;
  found: Map<string, Kind>;
  size: number;
  identity?: string;
  /** As of the last listing. Absent if it cannot be relied on. */
  stamp?: string;
  watch?: number;
  /** The names that have changed. Absent if the whole folder must be listed. */
  reported?: Set<string>;
}

/**
 * Knows where the secrets and repositories below a folder are. It follows no link. After the first
 * scan it looks only at reported names, and at the stamps of folders that cannot be watched.
 */
export class WorkspaceIndex {
  private readonly top: Folder;
  private readonly folders = new Set<Folder>();
  private readonly changed = new Set<Folder>();
  private readonly unwatched = new Set<Folder>();
  private readonly withFindings = new Set<Folder>();
  private readonly lock = new Mutex();
  private readonly watch = new FolderWatch<Folder>('names', (...change) => this.report(...change));
  private size = 0;
  private sliceEnd = 0;

  constructor(
    root: string,
    private readonly classify: Classifier,
    private readonly maxEntries: number = MAX_ENTRIES,
  ) {
    this.top = this.add(root);
  }

  /** True to every change that was made before the call. */
  current(): Promise<Findings> {
    return this.lock.runExclusive(async () => {
      try {
        await this.update();
      } catch (error) {
        this.reset();
        throw error;
      }
      const all: Findings = { secret: [], autostart: [], git: [], head: [], unlistable: [] };
      for (const { path, found } of this.withFindings) {
        for (const [name, kind] of found) all[kind].push(join(path, name));
      }
      return all;
    });
  }

  close(): Promise<void> {
    return this.lock.runExclusive(() => this.reset());
  }

  private reset(): void {
    this.watch.close();
    this.empty(this.top);
    this.top.identity = undefined;
    this.changed.add(this.top);
  }

  private async update(): Promise<void> {
    await this.watch.open();
    this.sliceEnd = performance.now() + SLICE_MS;
    const doubtful = this.watch.catchUp() ? this.unwatched : this.folders;
    for (const folder of doubtful) {
      const stats = entryAt(folder.path);
      if (!stats || stampOf(stats) !== folder.stamp) this.report(folder, null);
      if (this.isSliceOver()) await this.pause();
    }
    // A folder above the top one may have been swapped, which no watch reports.
    const stats = entryAt(this.top.path);
    if (!stats || identityOf(stats) !== this.top.identity) this.report(this.top, null);

    // What is reported from here on waits for the next update, or a busy build would never let go.
    const queue = [...this.changed];
    for (const folder of queue) {
      if (this.changed.delete(folder)) await this.read(folder, queue);
      if (this.isSliceOver()) await this.pause();
    }
  }

  private async read(folder: Folder, queue: Folder[]): Promise<void> {
    const stats = entryAt(folder.path);
    if (!stats?.isDirectory() || identityOf(stats) !== folder.identity) this.empty(folder);
    if (!stats?.isDirectory()) return;
    folder.identity = identityOf(stats);
    const { reported } = folder;
    folder.reported = new Set();
    if (!reported) return this.list(folder, stats, queue);
    for (const name of reported) {
      this.note(folder, name, entryAt(join(folder.path, name)), queue);
      if (this.isSliceOver()) await this.pause();
    }
  }

  private async list(folder: Folder, stats: BigIntStats, queue: Folder[]): Promise<void> {
    // The watch comes before the listing, so that no change falls between them.
    this.watch.add(folder.path, folder);
    if (folder.watch !== undefined) this.unwatched.delete(folder);
    else this.unwatched.add(folder);
    folder.stamp = Date.now() - Number(stats.ctimeMs) > COARSE_TIME_MS ? stampOf(stats) : undefined;

    const entries = await listFolder(folder.path, stats.size > LARGE_FOLDER_BYTES);
    this.resize(folder, entries?.length ?? 0);
    const gone = new Set([...folder.children.keys(), ...folder.found.keys()]);
    for (const entry of entries ?? []) {
      gone.delete(entry.name);
      this.note(folder, entry.name, entry, queue);
      if (this.isSliceOver()) await this.pause();
    }
    for (const name of gone) this.note(folder, name, undefined, queue);
    if (!entries) this.mark(folder, '.', 'unlistable');
  }

  private note(
    folder: Folder,
    name: string,
    entry: Dirent | BigIntStats | undefined,
    queue: Folder[],
  ): void {
    const path = join(folder.path, name);
    const kind = entry && this.kindOf(path, entry);
    this.mark(folder, name, kind === 'skipped' ? undefined : kind);
    const isEntered =
      entry?.isDirectory() &&
      (!kind || kind === 'autostart' || kind === 'head') &&
      !PACKAGE_FOLDERS.has(name);
    const child = folder.children.get(name);
    if (isEntered && !child) {
      const added = this.add(path);
      folder.children.set(name, added);
      queue.push(added);
    } else if (child && !isEntered) {
      folder.children.delete(name);
      this.remove(child);
    } else if (child && !child.identity) {
      this.report(child, null);
      queue.push(child);
    }
  }

  private kindOf(path: string, entry: Dirent | BigIntStats): Kind | 'skipped' | undefined {
    const name = basename(path).toLowerCase();
    if (name === '.git') return 'git';
    const kind = entry.isSymbolicLink() ? undefined : this.classify(path);
    return kind ?? (name === 'head' ? 'head' : undefined);
  }

  private mark(folder: Folder, name: string, kind: Kind | undefined): void {
    if (kind) folder.found.set(name, kind);
    else folder.found.delete(name);
    if (folder.found.size > 0) this.withFindings.add(folder);
    else this.withFindings.delete(folder);
  }

  private report(folder: Folder, name: string | null): void {
    if (!this.folders.has(folder)) return;
    this.changed.add(folder);
    if (name === null || folder.reported?.size === MAX_REPORTED_NAMES) folder.reported = undefined;
    else folder.reported?.add(name);
  }

  private add(path: string): Folder {
    const folder: Folder = { path, children: new Map(), found: new Map(), size: 0 };
    this.folders.add(folder);
    this.changed.add(folder);
    return folder;
  }

  private remove(folder: Folder): void {
    this.empty(folder);
    for (const set of [this.folders, this.changed, this.unwatched]) set.delete(folder);
  }

  private empty(folder: Folder): void {
    for (const child of folder.children.values()) this.remove(child);
    folder.children.clear();
    folder.found.clear();
    this.watch.remove(folder);
    folder.reported = folder.stamp = folder.identity = undefined;
    this.withFindings.delete(folder);
    this.unwatched.add(folder);
    this.size -= folder.size;
    folder.size = 0;
  }

  private resize(folder: Folder, size: number): void {
    this.size += size - folder.size;
    folder.size = size;
    if (this.size <= this.maxEntries) return;
    throw new Failure(
      'too_many_files',
      `${this.top.path} holds over ${this.maxEntries} files to check for secrets. Use a smaller folder.`,
    );
  }

  private isSliceOver(): boolean {
    return performance.now() > this.sliceEnd;
  }

  private async pause(): Promise<void> {
    await nextTurn();
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}

/** Undefined for a folder that cannot be listed, and so cannot be shown to hold no secret. */
async function listFolder(folder: string, isLarge: boolean): Promise<Dirent[] | undefined> {
  try {
    accessSync(folder, constants.X_OK);
    return await (isLarge ? readdir : readdirSync)(folder, { withFileTypes: true });
  } catch {
    return entryAt(folder) ? undefined : [];
  }
}
