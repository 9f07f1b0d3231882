import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { errorCode, Failure } from '../lib/failure.js';
import { diskFull } from '../lib/system-errors.js';
import type { Database } from '../store/database.js';
import { isDiskFull } from '../store/spare-space.js';
import { MEGABYTE } from './limits.js';
import type { Content } from './steps.js';
import { contentOf, LargeVersions } from './versions/large.js';
import { VersionLedger } from './versions/ledger.js';
import { SmallVersions } from './versions/small.js';

export { contentOf };

export type Bytes = Uint8Array | AsyncIterable<Uint8Array>;

/** The names that one change or checkpoint in progress uses, and that no sweep may take. */
export type Hold = Set<string>;

export interface Audit {
  checked: number;
  /** Damaged or missing. */
  lost: number;
  /** False if the time ran out first. */
  isComplete: boolean;
  /** Damaged copies of small.db that were set aside. */
  damagedFiles: string[];
}

/** Anything larger is stored in chunks, and is streamed. */
const MAX_SMALL_BYTES = MEGABYTE;
const SWEPT_AT_ONCE = 100;

/** The file contents of changes and checkpoints, each stored once under its SHA-256. */
export class SavedVersions {
  private readonly small: SmallVersions;
  private readonly large: LargeVersions;
  private readonly ledger: VersionLedger;
  private readonly holds = new Set<Hold>();
  private readonly sweeps = new Mutex();
  /** Holds that ended during a sweep, which may have missed what they saved. */
  private endedHolds: Hold[] = [];
  /** New versions that are not in the ledger yet. */
  private readonly unlisted: string[] = [];
  private smallBytes = 0;

  constructor(
    readonly folder: string,
    database: Database,
  ) {
    this.small = new SmallVersions(folder);
    this.large = new LargeVersions(folder);
    this.ledger = new VersionLedger(database);
  }

  /** All that was ever added, which tells when pruning is due. */
  get addedBytes(): number {
    return this.smallBytes + this.large.addedBytes;
  }

  /** Rises when a damaged database is set aside, after which versions saved before may be gone. */
  get generation(): number {
    return this.small.timesSetAside;
  }

  async holding<Result>(work: (hold: Hold) => Promise<Result>): Promise<Result> {
    const hold: Hold = new Set();
    this.large.createFolders();
    this.holds.add(hold);
    try {
      return await work(hold);
    } finally {
      // A version that misses the ledger, as on a full disk, is only kept longer.
      await this.ledger.addOwn(this.unlisted.splice(0)).catch(() => undefined);
      this.holds.delete(hold);
      if (this.sweeps.isLocked()) this.endedHolds.push(hold);
    }
  }

  /** Saving a content again repairs a damaged copy of it. */
  async save(bytes: Bytes, hold: Hold): Promise<Content> {
    // The last of a disk is needed to stop jobs and to delete files.
    if (isDiskFull(this.folder)) throw diskFull();
    const rest = partsOf(bytes);
    const head: Uint8Array[] = [];
    for (let size = 0; size <= MAX_SMALL_BYTES;) {
      const next = await rest.next();
      if (next.done) return this.saveSmall(Buffer.concat(head), hold);
      head.push(next.value);
      size += next.value.length;
    }
    const saving = this.large.save(partsOf(...head, rest), hold);
    const { content, isNew } = await saving.finally(() => rest.return());
    if (isNew) this.unlisted.push(content.hash);
    return content;
  }

  has(content: Content): boolean {
    return (isSmall(content) ? this.small : this.large).has(content.hash);
  }

  /** Holds a version saved earlier, or fails if it is gone. */
  require(content: Content, hold: Hold): void {
    hold.add(content.hash);
    if (isSmall(content)) this.readSmall(content.hash);
    else if (!this.large.has(content.hash)) throw this.lost('missing');
  }

  /** Like `require`, but also fails if the bytes no longer have their hash. */
  async verify(content: Content, hold: Hold): Promise<void> {
    this.require(content, hold);
    if (isSmall(content)) await nextTurn();
    else await drain(this.streamLarge(content.hash));
  }

  async read(content: Content): Promise<Buffer> {
    if (isSmall(content)) return this.readSmall(content.hash);
    const parts: Buffer[] = [];
    for await (const part of this.streamLarge(content.hash)) parts.push(part);
    return Buffer.concat(parts);
  }

  /** Damage to a large version shows only at its end: `verify` it before writing it anywhere. */
  async *stream(content: Content): AsyncIterable<Uint8Array> {
    if (isSmall(content)) yield this.readSmall(content.hash);
    else yield* this.streamLarge(content.hash);
  }

  /** What a version takes on the disk, in pieces that other versions may share. */
  footprint(content: Content): Content[] {
    const chunks = isSmall(content) ? [] : this.large.chunksOf(content.hash);
    return chunks.length > 0 ? [{ hash: content.hash, size: 0 }, ...chunks] : [content];
  }

  /** Makes these versions, and every small one, survive a power cut. */
  async flush(contents: Content[]): Promise<void> {
    this.small.flush();
    await this.large.flush(contents.filter((one) => !isSmall(one)).map(({ hash }) => hash));
  }

  /** Never waits between a check and its removal, or a change could take the version meanwhile. */
  sweep(isNeeded: (hash: string) => boolean): Promise<void> {
    const isKept = (name: string): boolean =>
      [...this.holds, ...this.endedHolds].some((hold) => hold.has(name)) || isNeeded(name);
    const removeSpare = async (
      hashes: string[],
      remove: (spare: string[]) => void,
    ): Promise<void> => {
      await this.ledger.addOwn(this.unlisted.splice(0)).catch(() => undefined);
      const spare = this.ledger.removable(hashes).filter((hash) => !isKept(hash));
      remove(spare);
      this.ledger.remove(spare);
      await nextTurn();
    };
    return this.sweeps.runExclusive(async () => {
      this.endedHolds = [];
      this.large.createFolders();
      for (const hash of await this.large.hashes()) {
        await removeSpare([hash], (spare) => spare.forEach((one) => this.large.remove(one)));
      }
      await this.large.sweepChunks(isKept);
      for (const page of this.small.pages()) {
        while (page.length > 0) {
          await removeSpare(page.splice(-SWEPT_AT_ONCE), (spare) => this.small.remove(spare));
        }
      }
      this.endedHolds = [];
    });
  }

  /** Reads every needed version, and checks its hash. */
  async audit(isNeeded: (hash: string) => boolean, signal: AbortSignal): Promise<Audit> {
    const hashes = new Set(await this.large.hashes());
    for (const source of [this.ledger, this.small]) {
      for (const page of source.pages()) {
        for (const hash of page) hashes.add(hash);
        await nextTurn();
      }
    }
    let [checked, lost] = [0, 0];
    for (const hash of hashes) {
      await nextTurn();
      if (signal.aborted) break;
      if (!isNeeded(hash)) continue;
      checked += 1;
      if (!(await this.isSound(hash)) && isNeeded(hash)) lost += 1;
    }
    return { checked, lost, isComplete: !signal.aborted, damagedFiles: this.small.damagedFiles() };
  }

  close(): void {
    this.small.close();
  }

  private saveSmall(bytes: Buffer, hold: Hold): Content {
    const content = contentOf(bytes);
    hold.add(content.hash);
    const stored = this.small.read(content.hash);
    if (stored?.equals(bytes)) return content;
    this.small.add(content.hash, bytes);
    if (!stored) this.unlisted.push(content.hash);
    this.smallBytes += content.size;
    return content;
  }

  private readSmall(hash: string): Buffer {
    const bytes = this.small.read(hash) ?? this.small.salvage(hash);
    if (bytes && contentOf(bytes).hash === hash) return bytes;
    const isDamaged = bytes !== undefined || this.small.damagedFiles().length > 0;
    throw this.lost(isDamaged ? 'damaged' : 'missing', 'small.db');
  }

  private async *streamLarge(hash: string): AsyncIterable<Buffer> {
    const actual = createHash('sha256');
    try {
      for await (const part of this.large.stream(hash)) {
        actual.update(part);
        yield part;
      }
    } catch (error) {
      throw errorCode(error) === 'ENOENT' ? this.lost('missing') : error;
    }
    if (actual.digest('hex') !== hash) throw this.lost('damaged');
  }

  private async isSound(hash: string): Promise<boolean> {
    try {
      if (this.large.has(hash)) await drain(this.streamLarge(hash));
      else this.readSmall(hash);
      return true;
    } catch (error) {
      if (error instanceof Failure && error.code.startsWith('version_')) return false;
      throw error;
    }
  }

  private lost(state: 'missing' | 'damaged', file = ''): Failure {
    return new Failure(
      `version_${state}`,
      `A saved version in ${join(this.folder, file)} is ${state}, so nothing was changed. Restore ${this.folder} from a backup.`,
    );
  }
}

function isSmall({ size }: Content): boolean {
  return size <= MAX_SMALL_BYTES;
}

async function* partsOf(...sources: Bytes[]): AsyncGenerator<Uint8Array, void> {
  for (const bytes of sources) yield* bytes instanceof Uint8Array ? [bytes] : bytes;
}

function drain(parts: AsyncIterable<Uint8Array>): Promise<void> {
  return finished(Readable.from(parts, { highWaterMark: 1 }).resume());
}
