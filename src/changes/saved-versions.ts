import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, rmSync, statSync, writeFileSync } from 'node:fs';
import { open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure } from '../platform/failure.js';
import { createPrivateFolder } from '../platform/private-files.js';
import { patiently } from './disk.js';
import { MEGABYTE } from './limits.js';
import type { Content } from './steps.js';

export type Bytes = Uint8Array | AsyncIterable<Uint8Array>;

/** The names that one change in progress uses, and that no sweep may take. */
export type Hold = Set<string>;

const FLUSHES_AT_ONCE = 32;

/** File contents, each stored once under its SHA-256. */
export class SavedVersions {
  private readonly holds = new Set<Hold>();

  constructor(private readonly folder: string) {}

  async holding<Result>(work: (hold: Hold) => Promise<Result>): Promise<Result> {
    const hold: Hold = new Set();
    createPrivateFolder(this.folder);
    this.holds.add(hold);
    try {
      return await work(hold);
    } finally {
      this.holds.delete(hold);
    }
  }

  async save(bytes: Bytes, hold: Hold): Promise<Content> {
    if (bytes instanceof Uint8Array && bytes.length <= MEGABYTE) return this.saveSmall(bytes, hold);
    const hash = createHash('sha256');
    let size = 0;
    async function* measured(): AsyncIterable<Uint8Array> {
      for await (const chunk of bytes instanceof Uint8Array ? [bytes] : bytes) {
        hash.update(chunk);
        size += chunk.length;
        yield chunk;
      }
    }

    const temporary = `incoming-${randomUUID()}`;
    hold.add(temporary);
    try {
      await writeFile(this.pathOf(temporary), measured(), { mode: 0o600 });
      const content = { hash: hash.digest('hex'), size };
      hold.add(content.hash);
      // A copy that is already here may be safely on the disk, which the new one is not yet.
      if (this.has(content)) await rm(this.pathOf(temporary));
      else await patiently(() => rename(this.pathOf(temporary), this.pathOf(content.hash)));
      return content;
    } catch (error) {
      await rm(this.pathOf(temporary), { force: true });
      throw error;
    }
  }

  /** Holds a version saved earlier, or fails if it is gone. */
  require(content: Content, hold: Hold): void {
    hold.add(content.hash);
    if (this.has(content)) return;
    throw new Failure(
      'version_missing',
      `A saved version is missing from ${this.folder}, so nothing was changed. Restore that folder from a backup.`,
    );
  }

  read({ hash }: Content): Promise<Buffer> {
    return readFile(this.pathOf(hash));
  }

  async *stream(content: Content): AsyncIterable<Uint8Array> {
    if (content.size <= MEGABYTE) yield await this.read(content);
    else yield* createReadStream(this.pathOf(content.hash), { highWaterMark: MEGABYTE });
  }

  /** Makes versions survive a power cut, before their originals are touched. */
  async flush(contents: Content[]): Promise<void> {
    const hashes = [...new Set(contents.map(({ hash }) => hash))];
    for (let start = 0; start < hashes.length; start += FLUSHES_AT_ONCE) {
      const batch = hashes.slice(start, start + FLUSHES_AT_ONCE);
      await Promise.all(batch.map((hash) => this.flushOne(hash)));
    }
  }

  async sweep(isNeeded: (hash: string) => boolean): Promise<void> {
    createPrivateFolder(this.folder);
    for (const [index, name] of (await readdir(this.folder)).entries()) {
      if (index % 200 === 0) await nextTurn();
      // No waiting between the check and the removal, or a change could take the version meanwhile.
      const isHeld = [...this.holds].some((hold) => hold.has(name));
      if (!isHeld && !isNeeded(name)) rmSync(this.pathOf(name), { force: true });
    }
  }

  private async flushOne(hash: string): Promise<void> {
    const file = await patiently(() => open(this.pathOf(hash), 'r+'));
    await file.datasync().finally(() => file.close());
  }

  /** In one go, since a folder may hold thousands. A write cut short fails `has` by its size. */
  private saveSmall(bytes: Uint8Array, hold: Hold): Content {
    const content = { hash: createHash('sha256').update(bytes).digest('hex'), size: bytes.length };
    hold.add(content.hash);
    if (!this.has(content)) writeFileSync(this.pathOf(content.hash), bytes, { mode: 0o600 });
    return content;
  }

  private has({ hash, size }: Content): boolean {
    return statSync(this.pathOf(hash), { throwIfNoEntry: false })?.size === size;
  }

  private pathOf(name: string): string {
    return join(this.folder, name);
  }
}
