import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, rmSync, statSync } from 'node:fs';
import { open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure } from '../lib/failure.js';
import { createPrivateFolder } from '../os/private-files.js';
import { retryIfLocked } from '../workspace/disk.js';
import { MEGABYTE } from './limits.js';
import { SmallVersions } from './small-versions.js';
import type { Content } from './steps.js';

export type Bytes = Uint8Array | AsyncIterable<Uint8Array>;

/** The names that one change or checkpoint in progress uses, and that no sweep may take. */
export type Hold = Set<string>;

/** Anything larger is a file of its own, and is streamed. */
const MAX_SMALL_BYTES = MEGABYTE;
const FLUSHES_AT_ONCE = 32;
const SWEPT_AT_ONCE = 500;

export function contentOf(bytes: Uint8Array): Content {
  return { hash: createHash('sha256').update(bytes).digest('hex'), size: bytes.length };
}

/** The file contents of changes and checkpoints, each stored once under its SHA-256. */
export class SavedVersions {
  /** All that was ever added, which tells when pruning is due. */
  addedBytes = 0;
  private readonly holds = new Set<Hold>();
  private readonly small: SmallVersions;
  private readonly largeFolder: string;

  constructor(private readonly folder: string) {
    this.small = new SmallVersions(join(folder, 'small.db'));
    this.largeFolder = join(folder, 'large');
  }

  async holding<Result>(work: (hold: Hold) => Promise<Result>): Promise<Result> {
    const hold: Hold = new Set();
    createPrivateFolder(this.largeFolder);
    this.holds.add(hold);
    try {
      return await work(hold);
    } finally {
      this.holds.delete(hold);
    }
  }

  async save(bytes: Bytes, hold: Hold): Promise<Content> {
    const chunks = chunksOf(bytes);
    const head: Uint8Array[] = [];
    for (let size = 0; size <= MAX_SMALL_BYTES;) {
      const next = await chunks.next();
      if (next.done) return this.saveSmall(Buffer.concat(head), hold);
      head.push(next.value);
      size += next.value.length;
    }
    return this.saveLarge([head, chunks], hold).finally(() => chunks.return());
  }

  /** Holds a version saved earlier, or fails if it is gone. */
  require(content: Content, hold: Hold): void {
    hold.add(content.hash);
    if (!this.has(content)) throw this.missing();
  }

  async read(content: Content): Promise<Buffer> {
    if (!isSmall(content)) return readFile(this.pathOf(content.hash));
    const bytes = this.small.read(content.hash);
    if (!bytes) throw this.missing();
    return bytes;
  }

  async *stream(content: Content): AsyncIterable<Uint8Array> {
    if (isSmall(content)) yield await this.read(content);
    else yield* createReadStream(this.pathOf(content.hash), { highWaterMark: MEGABYTE });
  }

  /** Makes these versions, and every small one, survive a power cut. */
  async flush(contents: Content[]): Promise<void> {
    this.small.flush();
    const hashes = [...new Set(contents.filter((one) => !isSmall(one)).map(({ hash }) => hash))];
    while (hashes.length > 0) {
      await Promise.all(hashes.splice(-FLUSHES_AT_ONCE).map((hash) => this.flushLarge(hash)));
    }
  }

  /** Never waits between a check and its removal, or a change could take the version meanwhile. */
  async sweep(isNeeded: (hash: string) => boolean): Promise<void> {
    const isSpare = (name: string): boolean =>
      ![...this.holds].some((hold) => hold.has(name)) && !isNeeded(name);
    createPrivateFolder(this.largeFolder);
    for (const name of await readdir(this.largeFolder)) {
      if (isSpare(name)) rmSync(this.pathOf(name), { force: true });
      await nextTurn();
    }
    const hashes = this.small.hashes();
    while (hashes.length > 0) {
      this.small.remove(hashes.splice(-SWEPT_AT_ONCE).filter(isSpare));
      await nextTurn();
    }
  }

  close(): void {
    this.small.close();
  }

  private saveSmall(bytes: Buffer, hold: Hold): Content {
    const content = contentOf(bytes);
    hold.add(content.hash);
    if (this.has(content)) return content;
    this.small.add(content.hash, bytes);
    this.addedBytes += content.size;
    return content;
  }

  private async saveLarge(
    parts: (Uint8Array[] | AsyncIterable<Uint8Array>)[],
    hold: Hold,
  ): Promise<Content> {
    const hash = createHash('sha256');
    let size = 0;
    async function* measured(): AsyncIterable<Uint8Array> {
      for (const part of parts) {
        for await (const chunk of part) {
          hash.update(chunk);
          size += chunk.length;
          yield chunk;
        }
      }
    }

    const temporary = `incoming-${randomUUID()}`;
    hold.add(temporary);
    try {
      await writeFile(this.pathOf(temporary), measured(), { mode: 0o600 });
      const content = { hash: hash.digest('hex'), size };
      hold.add(content.hash);
      // A copy that is already here may be safely on the disk, which the new one is not yet.
      if (this.has(content)) return content;
      await retryIfLocked(() => rename(this.pathOf(temporary), this.pathOf(content.hash)));
      this.addedBytes += size;
      return content;
    } finally {
      await rm(this.pathOf(temporary), { force: true });
    }
  }

  private async flushLarge(hash: string): Promise<void> {
    const file = await retryIfLocked(() => open(this.pathOf(hash), 'r+'));
    await file.datasync().finally(() => file.close());
  }

  private has(content: Content): boolean {
    if (isSmall(content)) return this.small.has(content.hash);
    return statSync(this.pathOf(content.hash), { throwIfNoEntry: false })?.size === content.size;
  }

  private missing(): Failure {
    return new Failure(
      'version_missing',
      `A saved version is missing from ${this.folder}, so nothing was changed. Restore that folder from a backup.`,
    );
  }

  private pathOf(name: string): string {
    return join(this.largeFolder, name);
  }
}

function isSmall({ size }: Content): boolean {
  return size <= MAX_SMALL_BYTES;
}

async function* chunksOf(bytes: Bytes): AsyncGenerator<Uint8Array, void> {
  yield* bytes instanceof Uint8Array ? [bytes] : bytes;
}
