import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync, readFileSync, rmSync } from 'node:fs';
import { open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { errorCode } from '../../lib/failure.js';
import { createPrivateFolder } from '../../os/private-files.js';
import { retryIfLocked } from '../../workspace/disk.js';
import { MEGABYTE } from '../limits.js';
import type { Content } from '../steps.js';
import { splitIntoChunks } from './chunking.js';

const FLUSHES_AT_ONCE = 32;
const LIST_SUFFIX = '.chunks';

export function contentOf(bytes: Uint8Array): Content {
  return { hash: createHash('sha256').update(bytes).digest('hex'), size: bytes.length };
}

/**
 * Large saved versions. Each is a list in `large/` of pieces in `chunks/`, which versions of one
 * file share. A file in `large/` that is named by its hash alone holds a version whole.
 */
export class LargeVersions {
  addedBytes = 0;
  private readonly lists: string;
  private readonly chunks: string;

  constructor(folder: string) {
    this.lists = join(folder, 'large');
    this.chunks = join(folder, 'chunks');
  }

  createFolders(): void {
    for (const folder of [this.lists, this.chunks]) createPrivateFolder(folder);
  }

  /** Replaces any damaged piece. `isNew` is false if the version was stored before. */
  async save(
    parts: AsyncIterable<Uint8Array>,
    hold: Set<string>,
  ): Promise<{ content: Content; isNew: boolean }> {
    const whole = createHash('sha256');
    let size = 0;
    let list = '';
    for await (const bytes of splitIntoChunks(parts)) {
      const { hash } = contentOf(bytes);
      whole.update(bytes);
      size += bytes.length;
      list += `${hash} ${bytes.length}\n`;
      hold.add(hash);
      await this.store(join(this.chunks, hash), bytes, hold);
    }
    const hash = whole.digest('hex');
    hold.add(hash);
    const isNew = !this.has(hash);
    await this.store(this.listPath(hash), Buffer.from(list), hold);
    if (existsSync(this.wholePath(hash))) {
      // Older changes count on the whole copy, so it goes only once the pieces are on the disk.
      await this.flush([hash]);
      await rm(this.wholePath(hash), { force: true });
    }
    return { content: { hash, size }, isNew };
  }

  has(hash: string): boolean {
    return existsSync(this.listPath(hash)) || existsSync(this.wholePath(hash));
  }

  /** Empty for a version that is stored whole. */
  chunksOf(hash: string): Content[] {
    if (!existsSync(this.listPath(hash))) return [];
    const lines = readFileSync(this.listPath(hash), 'latin1').matchAll(/^([\da-f]{64}) (\d+)$/gm);
    return [...lines].map(([, name = '', size]) => ({ hash: name, size: Number(size) }));
  }

  /** The stored bytes, unchecked. */
  async *stream(hash: string): AsyncIterable<Buffer> {
    const chunks = this.chunksOf(hash);
    if (chunks.length === 0) {
      yield* createReadStream(this.wholePath(hash), { highWaterMark: MEGABYTE });
    }
    for (const chunk of chunks) yield await readFile(join(this.chunks, chunk.hash));
  }

  async flush(hashes: string[]): Promise<void> {
    const pathsOf = (hash: string): string[] => {
      const chunks = this.chunksOf(hash).map((chunk) => join(this.chunks, chunk.hash));
      return chunks.length > 0 ? [...chunks, this.listPath(hash)] : [this.wholePath(hash)];
    };
    const paths = [...new Set(hashes.flatMap(pathsOf))];
    while (paths.length > 0) await Promise.all(paths.splice(-FLUSHES_AT_ONCE).map(flushFile));
  }

  async hashes(): Promise<string[]> {
    const names = existsSync(this.lists) ? await readdir(this.lists) : [];
    return [...new Set(names.map((name) => name.replace(LIST_SUFFIX, '')))];
  }

  remove(hash: string): void {
    for (const path of [this.listPath(hash), this.wholePath(hash)]) rmSync(path, { force: true });
  }

  /** Removes the pieces that no list names, and what an interrupted save left. */
  async sweepChunks(isKept: (name: string) => boolean): Promise<void> {
    const listed = new Set<string>();
    for (const hash of await this.hashes()) {
      for (const chunk of this.chunksOf(hash)) listed.add(chunk.hash);
      await nextTurn();
    }
    for (const name of await readdir(this.chunks)) {
      if (listed.has(name)) continue;
      if (!isKept(name)) rmSync(join(this.chunks, name), { force: true });
      await nextTurn();
    }
  }

  /** A sound copy is left alone: it may be safely on the disk, which a new one is not yet. */
  private async store(path: string, bytes: Buffer, hold: Set<string>): Promise<void> {
    const stored = await readFile(path).catch((error: unknown) => {
      if (!['ENOENT', 'EIO'].includes(errorCode(error) ?? '')) throw error;
    });
    if (stored?.equals(bytes)) return;
    const name = `incoming-${randomUUID()}`;
    const temporary = join(this.chunks, name);
    hold.add(name);
    try {
      await writeFile(temporary, bytes, { mode: 0o600 });
      await retryIfLocked(() => rename(temporary, path));
    } catch (error) {
      await rm(temporary, { force: true });
      throw error;
    }
    this.addedBytes += bytes.length;
  }

  private listPath(hash: string): string {
    return join(this.lists, hash + LIST_SUFFIX);
  }

  private wholePath(hash: string): string {
    return join(this.lists, hash);
  }
}

async function flushFile(path: string): Promise<void> {
  const file = await retryIfLocked(() => open(path, 'r+'));
  await file.datasync().finally(() => file.close());
}
