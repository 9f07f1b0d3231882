import type { Found } from '../../../changes/trees.js';
import { Failure } from '../../../lib/failure.js';
import type { ArchiveEntry } from './entry.js';

interface Format {
  /** Names are taken relative to `base`. */
  write: (base: string, found: Found[]) => AsyncIterable<Uint8Array>;
  read: (path: string, signal?: AbortSignal) => AsyncIterable<ArchiveEntry>;
}

/** Chosen by the archive's name. Its library loads on first use. */
export async function formatOf(name: string): Promise<Format> {
  if (/\.zip$/i.test(name)) {
    const { writeZip, readZip } = await import('./zip.js');
    return { write: writeZip, read: readZip };
  }
  if (/\.(tar|tar\.gz|tgz)$/i.test(name)) {
    const { writeTar, readTar } = await import('./tar.js');
    return { write: (base, found) => writeTar(base, found, /gz$/i.test(name)), read: readTar };
  }
  throw new Failure(
    'unsupported_archive',
    `${name} must end in .zip, .tar, .tar.gz or .tgz. Rename it, or use a command for other formats.`,
  );
}
