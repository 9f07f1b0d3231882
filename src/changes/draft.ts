import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure } from '../lib/failure.js';
import type { Actor } from './actor.js';
import { isInside, isRespelling, modeOf, retryIfLocked } from '../workspace/disk.js';
import { bytesOf, currentMode, describeLink, sizeOf, stampIfFile } from './item.js';
import { MAX_CHANGE_BYTES, MAX_CHANGE_ENTRIES, tooLargeToKeep, tooLargeToWrite } from './limits.js';
import {
  checkFolderMove,
  mayDeleteOrRestore,
  requireMovable,
  requireWritable,
} from './permission.js';
import { PlannedTree } from './planned-tree.js';
import type { Reach } from './reach.js';
import type { Bytes, Hold, SavedVersions } from './saved-versions.js';
import { type Content, type Entry, isSameEntry, OWNER_WRITE, type Step } from './steps.js';

/**
 * Plans a change, and saves all that it will write or replace. Nothing in a workspace is touched
 * until the whole plan stands. Paths are real and absolute; calls must not overlap.
 */
export class Draft {
  readonly steps: Step[] = [];
  readonly tree: PlannedTree = new PlannedTree();
  private readonly movedAlong: Reach = { written: [], removed: [] };
  private writtenBytes = 0;
  private keptBytes = 0;
  private created = 0;

  constructor(
    readonly actor: Actor,
    private readonly versions: SavedVersions,
    private readonly hold: Hold,
  ) {}

  /** The paths that the plan touches, beyond the named ones. */
  reachBeyond(named: string[]): Reach {
    const isNamed = new Set(named);
    const inner = this.steps.filter(({ path }) => !isNamed.has(path));
    const pathsOf = (isRemoval: boolean): string[] =>
      inner.filter(({ op }) => (op === 'remove') === isRemoval).map(({ path }) => path);
    return {
      written: [...pathsOf(false), ...this.movedAlong.written],
      removed: [...pathsOf(true), ...this.movedAlong.removed],
    };
  }

  show(path: string): string {
    return this.actor.guard?.show(path) ?? path;
  }

  /** Creates a file and its folders, or rewrites a file in place. */
  async write(path: string, bytes: Bytes, mode?: number): Promise<void> {
    this.requireAllowed(path, false);
    const counted = bytes instanceof Uint8Array ? this.count(bytes) : this.countEach(bytes);
    const content = await this.versions.save(counted, this.hold);
    await this.plan(path, { kind: 'file', content, mode });
  }

  /** Creates a file from a saved version, a folder or a link. Only files can be overwritten. */
  async put(path: string, entry: Entry, { isRestoring = false } = {}): Promise<void> {
    this.requireAllowed(path, isRestoring);
    if (entry.kind === 'file') await this.versions.verify(entry.content, this.hold);
    // Whatever one command removed must be able to come back in one piece.
    if (isRestoring) this.created = 0;
    const item = await this.tree.look(path);
    const mode = isRestoring && item.kind === 'file' ? currentMode(item) : undefined;
    if (entry.kind !== 'file' || mode === undefined || mode & OWNER_WRITE) {
      return this.plan(path, entry);
    }
    // A read-only file cannot be opened for its rewrite.
    await this.chmod(path, mode | OWNER_WRITE);
    await this.plan(path, { ...entry, mode: undefined });
    await this.chmod(path, entry.mode ?? mode);
  }

  /** Sets the mode of a file or folder. */
  async chmod(path: string, after: number): Promise<void> {
    const item = await this.tree.look(path);
    const before = currentMode(item);
    if (before === undefined || before === after) return;
    const entry = await this.keep(path);
    this.steps.push({ op: 'chmod', path, before, after });
    if (entry.kind !== 'link') item.entry = { ...entry, mode: after };
  }

  /** Removes a file, a link or an empty folder. `removeTree` removes a full one. */
  async remove(path: string): Promise<void> {
    const entry = await this.keep(path);
    const item = await this.tree.look(path);
    if (item.kind === 'folder' && this.actor.guard) requireMovable(this.actor.guard, path);
    this.steps.push({ op: 'remove', path, entry, stamp: stampIfFile(item) });
    await this.tree.place(path, { kind: 'absent' });
  }

  async move(from: string, to: string): Promise<void> {
    for (const path of [from, to]) this.requireAllowed(path, false);
    const item = await this.tree.look(from);
    if (item.kind === 'absent') throw this.notFound(from);
    if (!isRespelling(from, to)) {
      if (isInside(from, to)) {
        throw new Failure('invalid_arguments', `${this.show(from)} cannot be moved into itself.`);
      }
      if ((await this.tree.look(to)).kind !== 'absent') throw this.inTheWay(to);
    }
    const { guard } = this.actor;
    if (guard && item.kind === 'folder' && item.onDisk) {
      await checkFolderMove(guard, { onDisk: item.onDisk.path, from, to }, this.movedAlong);
    }
    await this.makeParents(to);
    this.steps.push({ op: 'move', path: from, to });
    await this.tree.place(from, { kind: 'absent' });
    await this.tree.place(to, item);
  }

  /**
   * Adds to a file without saving the rest of it. It must be the only step on that file.
   * Other programs may write to the file meanwhile, unless `ifUnchanged` is set.
   */
  async append(path: string, added: Uint8Array, { ifUnchanged = false } = {}): Promise<void> {
    this.requireAllowed(path, false);
    const item = await this.tree.look(path);
    const content = await this.versions.save(added, this.hold);
    const stamp = ifUnchanged ? stampIfFile(item) : undefined;
    this.steps.push({ op: 'append', path, offset: sizeOf(item), content, stamp });
  }

  /** Takes bytes out of a file, and keeps what follows. It must be the only step on that file. */
  async cut(path: string, offset: number, bytes: Uint8Array): Promise<void> {
    this.requireAllowed(path, false);
    const content = await this.versions.save(bytes, this.hold);
    this.steps.push({ op: 'cut', path, offset, content });
  }

  async requireFile(path: string): Promise<void> {
    const { kind } = await this.tree.look(path);
    if (kind !== 'file') throw kind === 'absent' ? this.notFound(path) : this.notAFile(path, kind);
  }

  /** A file's bytes, as the plan so far leaves them. */
  async read(path: string): Promise<Buffer> {
    await this.requireFile(path);
    const { entry, onDisk } = await this.tree.look(path);
    if (entry?.kind === 'file') return this.versions.read(entry.content);
    return retryIfLocked(() => readFile(onDisk?.path ?? path));
  }

  stream(content: Content): AsyncIterable<Uint8Array> {
    return this.versions.stream(content);
  }

  /** Saves what is at a path, and describes it. */
  async keep(path: string): Promise<Entry> {
    this.requireAllowed(path, true);
    const item = await this.tree.look(path);
    if (item.entry) return item.entry;
    if (!item.onDisk) throw this.notFound(path);
    if (item.kind === 'special') throw this.notAFile(path, item.kind);
    const mode = modeOf(item.onDisk.stats);
    if (item.kind === 'folder') return { kind: 'folder', mode };
    if (item.kind === 'link') return describeLink(item.onDisk.path);
    const source = item.onDisk.path;
    this.keptBytes += sizeOf(item);
    if (this.keptBytes > MAX_CHANGE_BYTES) throw tooLargeToKeep();
    const content = await retryIfLocked(async () =>
      this.versions.save(await bytesOf(source, item), this.hold),
    );
    return (item.entry = { kind: 'file', content, mode });
  }

  notFound(path: string): Failure {
    return new Failure('not_found', `${this.show(path)} does not exist. Check the path.`);
  }

  private async plan(path: string, entry: Entry): Promise<void> {
    const item = await this.tree.look(path);
    if (item.kind === 'folder' && entry.kind === 'folder') return;
    if (item.kind === 'absent') {
      if (++this.created > MAX_CHANGE_ENTRIES) throw tooLargeToWrite();
      await this.makeParents(path);
      this.steps.push({ op: 'create', path, entry });
      return this.tree.place(path, { kind: entry.kind, entry });
    }
    if (entry.kind !== 'file') throw this.inTheWay(path);
    const before = await this.keep(path);
    if (before.kind !== 'file') throw this.notAFile(path, before.kind);
    const after = { ...entry, mode: entry.mode ?? before.mode };
    if (isSameEntry(before, after) && before.mode === after.mode) return;
    this.steps.push({ op: 'rewrite', path, before, after, stamp: stampIfFile(item) });
    await this.tree.place(path, { kind: 'file', entry: after });
  }

  private async makeParents(path: string): Promise<void> {
    const parent = dirname(path);
    if (parent === path) throw this.notFound(path);
    const { kind } = await this.tree.look(parent);
    if (kind === 'absent') return this.put(parent, { kind: 'folder' });
    if (kind === 'folder') return;
    throw new Failure(
      'not_a_folder',
      `${this.show(parent)} is a ${kind}, not a folder. Choose another path.`,
    );
  }

  private count(chunk: Uint8Array): Uint8Array {
    this.actor.signal?.throwIfAborted();
    this.writtenBytes += chunk.length;
    if (this.writtenBytes > MAX_CHANGE_BYTES) throw tooLargeToWrite();
    return chunk;
  }

  private async *countEach(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of chunks) yield this.count(chunk);
  }

  private requireAllowed(path: string, isDeleteOrRestore: boolean): void {
    const { guard, signal } = this.actor;
    signal?.throwIfAborted();
    if (guard && !(isDeleteOrRestore && mayDeleteOrRestore(guard, path)))
      requireWritable(guard, path);
  }

  private inTheWay(path: string): Failure {
    return new Failure('already_exists', `${this.show(path)} already exists. Choose another path.`);
  }

  private notAFile(path: string, kind: string): Failure {
    const what = kind === 'special' ? 'device, pipe or socket' : kind;
    return new Failure(
      'not_a_file',
      `${this.show(path)} is a ${what}, not a file. Check the path.`,
    );
  }
}
