import { closeSync, readFileSync, readSync, statfsSync } from 'node:fs';
import { endianness } from 'node:os';
import { errorCode } from '../../lib/failure.js';

/** From inotify(7): modify, attrib, close-write, both moves, create, delete, and the two "self" events. */
const CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800;
const IN_ONLYDIR = 0x100_0000;
const IN_DONT_FOLLOW = 0x200_0000;
const IN_Q_OVERFLOW = 0x4000;
const IN_NONBLOCK = 0o4000;
const IN_CLOEXEC = 0o200_0000;
const EVENT_BYTES = 16;

/** ext4, btrfs, XFS, ZFS, F2FS, tmpfs and overlayfs. Others may be written from another machine. */
const LOCAL_DISKS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x1021994, 0x794c7630];

export interface Watched {
  watch?: number;
  isStale: boolean;
}

interface Inotify {
  descriptor: number;
  add: (descriptor: number, path: string, mask: number) => number;
  remove: (descriptor: number, watch: number) => number;
  maxWatches: number;
}

/**
 * Tells which folders need no second look, on Linux. It reads the kernel's queue itself, since
 * `fs.watch` reports neither that it has caught up nor that events were dropped.
 */
export class FolderWatch {
  private readonly folders = new Map<number, Watched>();
  private readonly events = Buffer.alloc(64 * 1024);

  private constructor(private inotify?: Inotify) {}

  /** Where the system offers no watch, every folder stays stale. */
  static async open(): Promise<FolderWatch> {
    if (process.platform !== 'linux' || endianness() !== 'LE') return new FolderWatch();
    return new FolderWatch(await openInotify().catch(() => undefined));
  }

  /** Watches whatever folder is at the path now. */
  add(path: string, folder: Watched): void {
    const watch = this.watchOf(path, folder);
    if (watch === folder.watch) return;
    this.remove(folder);
    if (watch === undefined) return;
    const former = this.folders.get(watch);
    if (former) Object.assign(former, { watch: undefined, isStale: true });
    this.folders.set(watch, folder);
    folder.watch = watch;
  }

  remove(folder: Watched): void {
    if (folder.watch === undefined) return;
    this.inotify?.remove(this.inotify.descriptor, folder.watch);
    this.folders.delete(folder.watch);
    folder.watch = undefined;
  }

  /** Marks every folder that has changed up to this moment as stale. */
  catchUp(): void {
    const { events } = this;
    for (let length = this.read(); length > 0; length = this.read()) {
      for (let at = 0; at < length; at += EVENT_BYTES + events.readUInt32LE(at + 12)) {
        if (events.readUInt32LE(at + 4) & IN_Q_OVERFLOW) this.distrust();
        const folder = this.folders.get(events.readInt32LE(at));
        if (folder) folder.isStale = true;
      }
      // A read that left room for the longest event emptied the queue.
      if (length < events.length / 2) return;
    }
  }

  distrust(): void {
    for (const folder of this.folders.values()) folder.isStale = true;
  }

  close(): void {
    if (this.inotify) closeSync(this.inotify.descriptor);
    this.inotify = undefined;
  }

  private watchOf(path: string, folder: Watched): number | undefined {
    const { inotify } = this;
    if (!inotify) return undefined;
    if (folder.watch === undefined && this.folders.size >= inotify.maxWatches) return undefined;
    try {
      if (!LOCAL_DISKS.includes(statfsSync(path).type)) return undefined;
    } catch {
      return undefined;
    }
    const watch = inotify.add(inotify.descriptor, path, CHANGES | IN_ONLYDIR | IN_DONT_FOLLOW);
    return watch < 0 ? undefined : watch;
  }

  private read(): number {
    try {
      return this.inotify ? readSync(this.inotify.descriptor, this.events) : 0;
    } catch (error) {
      if (errorCode(error) === 'EAGAIN') return 0;
      throw error;
    }
  }
}

async function openInotify(): Promise<Inotify | undefined> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load(null);
  const add = libc.func('int inotify_add_watch(int, const char *, uint32_t)');
  const remove = libc.func('int inotify_rm_watch(int, int)');
  // The owner's editors and build tools draw on the same allowance.
  const maxWatches = Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) / 4;
  const descriptor = libc.func('int inotify_init1(int)')(IN_NONBLOCK | IN_CLOEXEC) as number;
  return descriptor < 0 ? undefined : { descriptor, add, remove, maxWatches };
}
