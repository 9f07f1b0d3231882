import { closeSync, readFileSync, readSync, statfsSync } from 'node:fs';
import { endianness } from 'node:os';
import { errorCode } from '../lib/failure.js';

/** Event masks from inotify(7). */
const EVENTS = {
  /** Attrib, both moves, create, delete, and the two "self" events. */
  names: 0xfc4,
  /** Those, with modify and close-write. */
  contents: 0xfce,
};
const IN_ONLYDIR = 0x100_0000;
const IN_DONT_FOLLOW = 0x200_0000;
const IN_Q_OVERFLOW = 0x4000;
const IN_NONBLOCK = 0o4000;
const IN_CLOEXEC = 0o200_0000;
const HEADER_BYTES = 16;

/**
 * ext4, Btrfs, XFS, tmpfs, ZFS, F2FS, overlay and bcachefs. Elsewhere, as on a network share or a
 * Windows drive under WSL, a file can change without the kernel's knowledge.
 */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x9123683e, 0x58465342, 0x01021994, 0x2fc12fc1, 0xf2f52010, 0x794c7630, 0xca451a4e,
]);

interface Inotify {
  init: (flags: number) => number;
  add: (descriptor: number, path: string, mask: number) => number;
  remove: (descriptor: number, watch: number) => number;
  /** How many more watches this process may add. */
  allowance: number;
}

let loading: Promise<Inotify | undefined> | undefined;
const buffer = Buffer.alloc(64 * 1024);

/**
 * Reports changes in folders, on Linux. It reads the kernel's queue itself, since `fs.watch` tells
 * neither that it has caught up nor that events were dropped. A folder whose `watch` is undefined
 * gets no reports, and its user must check it on the disk.
 */
export class FolderWatch<Folder extends { watch?: number }> {
  private readonly folders = new Map<number, Folder>();
  private queue?: { inotify: Inotify; descriptor: number };

  constructor(
    private readonly events: keyof typeof EVENTS,
    /** `name` is null if the folder itself has changed. */
    private readonly onChange: (folder: Folder, name: string | null) => void,
  ) {}

  async open(): Promise<void> {
    if (process.platform !== 'linux' || endianness() !== 'LE') return;
    const inotify = await (loading ??= loadInotify().catch(() => undefined));
    if (!inotify || this.queue) return;
    const descriptor = inotify.init(IN_NONBLOCK | IN_CLOEXEC);
    if (descriptor >= 0) this.queue = { inotify, descriptor };
  }

  /** Watches whatever folder is at the path now. */
  add(path: string, folder: Folder): void {
    const watch = this.addWatch(path, folder);
    if (watch === folder.watch) return;
    this.remove(folder);
    if (watch === undefined || !this.queue) return;
    // The kernel keeps one watch for each inode, so a renamed folder takes over its former one.
    const former = this.folders.get(watch);
    if (former) {
      former.watch = undefined;
      this.onChange(former, null);
    } else this.queue.inotify.allowance -= 1;
    this.folders.set(watch, folder);
    folder.watch = watch;
  }

  remove(folder: Folder): void {
    if (folder.watch === undefined || !this.queue) return;
    this.queue.inotify.remove(this.queue.descriptor, folder.watch);
    this.queue.inotify.allowance += 1;
    this.folders.delete(folder.watch);
    folder.watch = undefined;
  }

  /** Reports every change up to this moment. Returns false if the kernel dropped some. */
  catchUp(): boolean {
    let isComplete = true;
    for (let length = this.read(); length > 0; length = this.read()) {
      for (let at = 0, end = 0; at < length; at = end) {
        end = at + HEADER_BYTES + buffer.readUInt32LE(at + 12);
        if (buffer.readUInt32LE(at + 4) & IN_Q_OVERFLOW) isComplete = false;
        const folder = this.folders.get(buffer.readInt32LE(at));
        const [name] = buffer.toString('utf8', at + HEADER_BYTES, end).split('\0', 1);
        if (folder) this.onChange(folder, name || null);
      }
      // A read that left room for the longest event emptied the queue.
      if (length < buffer.length / 2) break;
    }
    return isComplete;
  }

  close(): void {
    if (!this.queue) return;
    closeSync(this.queue.descriptor);
    this.queue.inotify.allowance += this.folders.size;
    this.queue = undefined;
    for (const folder of this.folders.values()) folder.watch = undefined;
    this.folders.clear();
  }

  private addWatch(path: string, folder: Folder): number | undefined {
    if (!this.queue) return undefined;
    const { inotify, descriptor } = this.queue;
    if (folder.watch === undefined && inotify.allowance <= 0) return undefined;
    try {
      if (!LOCAL_FILE_SYSTEMS.has(statfsSync(path).type)) return undefined;
    } catch {
      return undefined;
    }
    const watch = inotify.add(descriptor, path, EVENTS[this.events] | IN_ONLYDIR | IN_DONT_FOLLOW);
    return watch < 0 ? undefined : watch;
  }

  private read(): number {
    try {
      return this.queue ? readSync(this.queue.descriptor, buffer) : 0;
    } catch (error) {
      if (errorCode(error) === 'EAGAIN') return 0;
      throw error;
    }
  }
}

async function loadInotify(): Promise<Inotify> {
  const { default: koffi } = await import('koffi');
  const libc = koffi.load(null);
  return {
    init: libc.func('int inotify_init1(int)'),
    add: libc.func('int inotify_add_watch(int, const char *, uint32_t)'),
    remove: libc.func('int inotify_rm_watch(int, int)'),
    // The owner's editor and dev servers draw on the same limit.
    allowance: Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'utf8')) / 2,
  };
}
