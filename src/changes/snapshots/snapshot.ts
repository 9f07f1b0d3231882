import { randomUUID } from 'node:crypto';
import { lstatSync, realpathSync, type BigIntStats } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import type { Limits } from '../../config/limits.js';
import { errorCode } from '../../lib/failure.js';
import { FolderWatch } from '../../os/folder-watch.js';
import type { PathGuard } from '../../policy/guard.js';
import { fold, modeOf } from '../../workspace/disk.js';
import type { Hold, SavedVersions } from '../saved-versions.js';
import type { Content } from '../steps.js';
import { IgnoreRules } from './ignore-rules.js';
import { hasFreeSpace, leftOut, saveFile } from './saving.js';
import { ROWS_AT_ONCE, type SnapshotStore } from './snapshot-store.js';
import {
  entryStamp,
  type FileState,
  isFolder,
  isLeftOut,
  isSame,
  isSaved,
  withFolders,
} from './state.js';

/** File work is synchronous, which is several times faster, so it pauses for other calls. */
const SLICE_MS = 10;
const NEVER = -1;
const RECENT_NAMES = 20_000;

export interface Difference {
  name: string;
  before?: FileState;
  after?: FileState;
}

/** Called for a difference that arose after the scan numbered `since`. It may return a database write. */
export type Listener = (difference: Difference, since: number) => (() => void) | undefined;

export interface ScanRequest {
  guard: PathGuard;
  /** Rises with each scan. */
  number: number;
  /** Only these names, what is in them, and the folders on the way. By default, everything. */
  only?: string[];
  /** Skips the folders that were never scanned, since there is nothing to compare them with. */
  skipsUnscanned?: boolean;
}

interface Pass extends ScanRequest {
  hold: Hold;
  wanted: Set<string>;
  ancestors: Set<string>;
}

interface Folder {
  watch?: number;
  /** True if it may have changed since it was last read. */
  isStale: boolean;
  /** With its slash, or empty for the root. */
  prefix: string;
  entries: Map<string, FileState>;
  folders: Map<string, Folder>;
  /** The number of the last scan. */
  lastScan: number;
  isGone?: boolean;
  /** True if something in it was left out because the snapshot was full. */
  isTruncated?: boolean;
  reading?: Promise<void>;
  /** The guard and ignore rules that decided which of its entries are saved. */
  guard?: PathGuard;
  outerRules?: IgnoreRules;
  repository?: { stamp: string; rules: IgnoreRules };
  rules?: IgnoreRules;
}

interface Parts {
  store: SnapshotStore;
  saved: SavedVersions;
  limits: Limits;
  listener: Listener;
}

/**
 * The files of one workspace as they were last seen, with their bytes saved. A scan reads only what
 * has changed. Scans may overlap: they take turns folder by folder, so projects never share a lock.
 */
export class Snapshot {
  readonly id: string = randomUUID();
  /** Rises with each difference. */
  version = 0;
  /** After a failure, memory is ahead of the database, and the snapshot must be loaded again. */
  failure?: Error;
  private readonly top = newFolder('', NEVER);
  private readonly watch = new FolderWatch<Folder>('contents', (folder) => (folder.isStale = true));
  /** The names of the latest differences, one for each version. */
  private readonly recent: string[] = [];
  private readonly flushes = new Mutex();
  private readonly writes: (() => void)[] = [];
  private readonly added: Content[] = [];
  private count = 0;
  private bytes = 0;
  private sliceEnd = 0;
  private generation = 0;
  /** A new hard link may share its file with a folder that seems unchanged. */
  private hasNewLinks = false;

  constructor(
    readonly root: string,
    private readonly parts: Parts,
  ) {}

  async load(): Promise<void> {
    const { store, saved } = this.parts;
    await this.watch.open();
    // A workspace that was empty has no rows to show that it was seen.
    if (store.hasSavedRun(this.root)) this.top.lastScan = 0;
    this.generation = saved.generation;
    for await (const rows of store.files(this.root)) {
      this.top.lastScan = 0;
      for (const { name, ...file } of rows) {
        const [folder, base] = this.locate(name);
        if (!folder || base.includes('/')) continue;
        // If the saved bytes have gone, as after a repair of the store, the file is read again.
        if (file.kind === 'file' && !saved.has({ hash: file.content, size: file.size })) {
          file.stamp = '';
        }
        this.setEntry(folder, base, file);
        if (file.kind === 'folder') folder.folders.set(base, newFolder(`${name}/`, 0));
      }
    }
  }

  async scan(request: ScanRequest): Promise<void> {
    const { saved } = this.parts;
    const wanted = new Set(request.only ?? ['']);
    const ancestors = new Set([...wanted].flatMap(withFolders));
    await saved.holding(async (hold) => {
      try {
        if (!this.watch.catchUp()) this.invalidate();
        this.rewatch(this.top);
        const pass = { ...request, hold, wanted, ancestors };
        await this.walk(this.top, IgnoreRules.USUAL, wanted.has(''), pass);
        if (this.hasNewLinks) {
          this.invalidate();
          await this.walk(this.top, IgnoreRules.USUAL, wanted.has(''), pass);
        }
        await this.flush();
      } catch (error) {
        this.close(error as Error);
        throw error;
      }
    });
  }

  /** Makes the next scan check every file, whatever the watch says. */
  invalidate(): void {
    this.hasNewLinks = false;
    for (const folder of foldersFrom(this.top)) folder.isStale = true;
  }

  /** The names that have changed since a version. Undefined if that is too long ago to tell. */
  changedSince(version: number): string[] | undefined {
    const start = this.recent.length - (this.version - version);
    return start < 0 ? undefined : [...new Set(this.recent.slice(start))];
  }

  get(name: string): FileState | undefined {
    const [parent, rest] = this.locate(name);
    return parent?.entries.get(rest);
  }

  /** What is at a name and below it. If a folder around it is left out, just that folder. */
  async *entries(name: string): AsyncIterable<[string, FileState][]> {
    const [parent, rest] = this.locate(name);
    const [base = ''] = rest.split('/');
    const own = parent?.entries.get(base);
    if (parent && own && (base === rest || isLeftOut(own))) yield [[parent.prefix + base, own]];
    const start = name ? parent?.folders.get(rest) : this.top;
    let batch: [string, FileState][] = [];
    for (const folder of start ? foldersFrom(start) : []) {
      for (const [child, file] of folder.entries) {
        if (batch.push([folder.prefix + child, file]) < ROWS_AT_ONCE) continue;
        yield batch;
        batch = [];
        await this.pause();
      }
    }
    yield batch;
  }

  /** After a damaged store was replaced, loading the snapshot again saves the files that it lost. */
  closeIfStoreWasReset(): void {
    if (this.generation === this.parts.saved.generation) return;
    this.close(new Error('The saved versions were damaged'));
  }

  close(reason: Error): void {
    this.failure ??= reason;
    this.watch.close();
  }

  /** The deepest known folder above a name, and the rest of the name. */
  private locate(name: string): [Folder | undefined, string] {
    let folder = this.top;
    for (const part of name.split('/').slice(0, -1)) {
      const inner = folder.folders.get(part);
      if (!inner) break;
      folder = inner;
    }
    return [name ? folder : undefined, name.slice(folder.prefix.length)];
  }

  private async walk(
    folder: Folder,
    outer: IgnoreRules,
    isWhole: boolean,
    pass: Pass,
  ): Promise<void> {
    if (pass.skipsUnscanned && folder.lastScan === NEVER) return;
    while (folder.reading) await folder.reading;
    if (this.failure) throw this.failure;
    const hasSameRules = folder.guard === pass.guard && folder.outerRules === outer;
    if (folder.isStale || !hasSameRules || (folder.isTruncated && pass.only)) {
      folder.reading = this.read(folder, outer, pass).finally(() => (folder.reading = undefined));
      await folder.reading;
    }
    // A folder that could not be listed yet must not have its files taken for new ones later.
    if (!folder.rules) return;
    folder.lastScan = Math.max(folder.lastScan, pass.number);
    for (const inner of folder.folders.values()) {
      const name = inner.prefix.slice(0, -1);
      if (!isWhole && !pass.ancestors.has(name)) continue;
      if (performance.now() > this.sliceEnd) await this.pause();
      await this.walk(inner, folder.rules, isWhole || pass.wanted.has(name), pass);
    }
  }

  private async read(folder: Folder, outer: IgnoreRules, pass: Pass): Promise<void> {
    if (folder.isGone) return;
    const path = resolve(this.root, folder.prefix);
    this.rewatch(folder);
    folder.isStale = folder.watch === undefined;
    const names = await namesIn(path);
    if (!names) return void (folder.isStale = true);

    const rules = await rulesOf(folder, path, names, outer);
    const hasSameRules = folder.rules === rules && folder.guard === pass.guard;
    Object.assign(folder, { rules, outerRules: outer, guard: pass.guard, isTruncated: false });
    for (const base of new Set([...folder.entries.keys(), ...names])) {
      if (performance.now() > this.sliceEnd) await this.pause();
      if (this.writes.length >= ROWS_AT_ONCE) await this.flush();
      const known = folder.entries.get(base);
      // Where letter case is ignored, the former spelling of a name would still be found.
      const stats = names.has(base) ? statOf(join(path, base)) : undefined;
      // A watch does not report a write through a hard link in another folder.
      if (stats && stats !== 'unreadable' && stats.isFile() && stats.nlink > 1) {
        this.hasNewLinks ||= !known && folder.lastScan !== NEVER;
        folder.isStale = true;
      }
      let found: FileState | undefined;
      if (stats === 'unreadable') found = leftOut(stats);
      else if (stats && hasSameRules && isCurrent(known, stats)) continue;
      else if (stats) found = await this.examine(folder, base, stats, pass);
      if (folder.isGone) return;
      await this.replace(folder, base, found);
    }
  }

  private async examine(
    folder: Folder,
    base: string,
    stats: BigIntStats,
    pass: Pass,
  ): Promise<FileState | undefined> {
    const { saved, limits } = this.parts;
    const name = folder.prefix + base;
    const path = join(this.root, name);
    const known = folder.entries.get(base);
    const isDirectory = stats.isDirectory();
    const size = Number(stats.size);
    if (!isDirectory && !stats.isFile() && !stats.isSymbolicLink()) return undefined;
    if (base.toLowerCase() === '.git') return leftOut('git history', stats);
    if (!pass.guard.permits(path, 'read')) return leftOut('secret', stats);
    // What is saved stays so, or a command could ignore a file and then destroy it.
    const isKept = known !== undefined && !isLeftOut(known);
    if (!isKept && folder.rules?.ignores(name, isDirectory)) return leftOut('ignored', stats);
    if (!isDirectory && size > limits.snapshotFileBytes) return leftOut('too large', stats);

    // The project in use gets twice the limits, so that the rest of a workspace cannot crowd it out.
    const factor = pass.only ? 2 : 1;
    const isFull =
      this.count >= limits.snapshotEntries * factor ||
      (!isDirectory && this.bytes + size > limits.snapshotBytes * factor);
    if (isFull && !isKept) {
      folder.isTruncated = true;
      return leftOut('over the limit', stats);
    }
    const stamp = entryStamp(stats);
    if (isDirectory) return { kind: 'folder', content: '', size: 0, mode: modeOf(stats), stamp };
    if (known && isSaved(known) && known.stamp === stamp) return known;
    if (!hasFreeSpace(saved.folder, size)) {
      folder.isStale = true;
      // A stamp that was only too young to trust is no reason to give up the saved bytes.
      return known?.stamp === `${stamp} young` ? known : leftOut('disk nearly full', stats);
    }
    return saveFile(path, stats, async (bytes) => {
      const content = await saved.save(bytes, pass.hold);
      if (content.hash !== known?.content || !known.stamp) this.added.push(content);
      return content;
    });
  }

  private async replace(folder: Folder, base: string, after: FileState | undefined): Promise<void> {
    const before = folder.entries.get(base);
    const isUnchanged = isSame(before, after);
    if (isUnchanged && before?.stamp === after?.stamp) return;
    const name = folder.prefix + base;
    const inner = folder.folders.get(base);
    if (inner && after?.kind !== 'folder') {
      folder.folders.delete(base);
      await this.drop(inner, after);
    } else if (!inner && after?.kind === 'folder') {
      // The files of a folder that was left out until now are not new.
      const wasThere = isLeftOut(before) && before?.stamp === after.stamp;
      folder.folders.set(base, newFolder(`${name}/`, wasThere ? NEVER : folder.lastScan));
    }
    this.setEntry(folder, base, after);
    this.queueWrite({ name, before, after }, isUnchanged ? NEVER : folder.lastScan);
  }

  /** Forgets a folder's contents. They are gone, unless the folder is merely left out from now on. */
  private async drop(top: Folder, successor: FileState | undefined): Promise<void> {
    const isHidden = isFolder(successor);
    const folders = foldersFrom(top);
    for (const folder of folders) folder.isGone = true;
    for (const folder of folders.reverse()) {
      this.watch.remove(folder);
      for (const [base, before] of folder.entries) {
        if (performance.now() > this.sliceEnd) await this.pause();
        if (this.writes.length >= ROWS_AT_ONCE) await this.flush();
        this.setEntry(folder, base, undefined);
        this.queueWrite({ name: folder.prefix + base, before }, isHidden ? NEVER : folder.lastScan);
      }
    }
  }

  private setEntry(folder: Folder, base: string, file: FileState | undefined): void {
    const former = folder.entries.get(base);
    this.count += Number(file !== undefined) - Number(former !== undefined);
    this.bytes += (file?.size ?? 0) - (former?.size ?? 0);
    if (file) folder.entries.set(base, file);
    else folder.entries.delete(base);
  }

  /** The file's row and the listener's go in one transaction, so a crash cannot store just one. */
  private queueWrite(difference: Difference, since: number): void {
    const { store, listener } = this.parts;
    if (!isSame(difference.before, difference.after)) {
      this.version += 1;
      if (this.recent.push(difference.name) > 2 * RECENT_NAMES) this.recent.splice(0, RECENT_NAMES);
    }
    const more = since === NEVER ? undefined : listener(difference, since);
    this.writes.push(() => {
      store.put(this.root, difference.name, difference.after);
      more?.();
    });
  }

  flush(): Promise<void> {
    const { store, saved } = this.parts;
    return this.flushes.runExclusive(async () => {
      if (this.failure) throw this.failure;
      const [writes, added] = [this.writes.splice(0), this.added.splice(0)];
      try {
        if (added.length > 0) await saved.flush(added).then(() => nextTurn());
        if (writes.length > 0) store.database.transaction(() => writes.forEach((write) => write()));
      } catch (error) {
        this.close(error as Error);
        throw error;
      }
    });
  }

  /** If a new folder has taken this one's path, the watches below it still follow the old one. */
  private rewatch(folder: Folder): void {
    const former = folder.watch;
    this.watch.add(resolve(this.root, folder.prefix), folder);
    if (folder.watch !== former) for (const inner of foldersFrom(folder)) inner.isStale = true;
  }

  private async pause(): Promise<void> {
    await nextTurn();
    this.sliceEnd = performance.now() + SLICE_MS;
    if (this.failure) throw this.failure;
  }
}

function newFolder(prefix: string, lastScan: number): Folder {
  return { prefix, entries: new Map(), folders: new Map(), lastScan, isStale: true };
}

function foldersFrom(top: Folder): Folder[] {
  const folders = [top];
  for (const folder of folders) for (const inner of folder.folders.values()) folders.push(inner);
  return folders;
}

function isCurrent(known: FileState | undefined, stats: BigIntStats): boolean {
  if (known?.stamp !== entryStamp(stats) || known.kind === 'unsaved') return false;
  return known.kind !== 'folder' || known.mode === modeOf(stats);
}

/** Undefined if the folder cannot be listed, or if a link in its path may lead out of the workspace. */
async function namesIn(folder: string): Promise<Set<string> | undefined> {
  try {
    if (fold(realpathSync.native(folder)) !== fold(folder)) return undefined;
    return new Set(await readdir(folder));
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? new Set() : undefined;
  }
}

function statOf(path: string): BigIntStats | 'unreadable' | undefined {
  try {
    // A name that is not valid UTF-8 is listed, but cannot be found again.
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ?? (path.includes('\uFFFD') ? 'unreadable' : undefined);
  } catch {
    return 'unreadable';
  }
}

async function rulesOf(
  folder: Folder,
  path: string,
  names: Set<string>,
  outer: IgnoreRules,
): Promise<IgnoreRules> {
  let base = outer;
  if (names.has('.git')) {
    // Git is asked again only when the repository or its own patterns have changed.
    const stamp = ['.git', '.git/info/exclude', '.gitignore']
      .map((name) => statOf(join(path, name)))
      .map((stats) => (typeof stats === 'object' ? entryStamp(stats) : ''))
      .join();
    if (folder.repository?.stamp !== stamp) {
      folder.repository = { stamp, rules: await IgnoreRules.ofRepository(path, folder.prefix) };
    }
    base = folder.repository.rules;
  }
  return names.has('.gitignore') ? base.within(path, folder.prefix, folder.rules) : base;
}
