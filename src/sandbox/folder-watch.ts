import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * ext4, Btrfs, XFS, tmpfs, ZFS, F2FS, overlay and bcachefs. Elsewhere, as on a network share or a
 * Windows drive under WSL, a file can change without the kernel's knowledge.
 */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x9123683e, 0x58465342, 0x01021994, 0x2fc12fc1, 0xf2f52010, 0x794c7630, 0xca451a4e,
]);

let limits: { watches: number; burst: number } | undefined;

function kernelLimits(): NonNullable<typeof limits> {
  const read = (name: string): number =>
    Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'));
  // The owner's editor and dev servers draw on the same allowance of watches.
  limits ??= { watches: read('max_user_watches') / 4, burst: read('max_queued_events') / 2 };
  return limits;
}

let watching = 0;
let burst = 0;
let overflows = 0;

/**
 * Node drops the kernel's notice that its queue overflowed. It does empty the queue in one turn of
 * the event loop, so a turn with very many events counts as an overflow.
 */
function countEvent(): void {
  if (burst++ > 0) return;
  setImmediate(() => {
    if (burst >= kernelLimits().burst) overflows++;
    burst = 0;
  });
}

/**
 * Reports each name that comes or goes in a folder, and gives the function that stops it. Gives
 * nothing where reports would be late or incomplete, as they are on every system but Linux.
 */
export function watchFolder(
  folder: string,
  onName: (name: string | null) => void,
): (() => void) | undefined {
  let watcher: FSWatcher;
  try {
    if (process.platform !== 'linux' || watching >= kernelLimits().watches) return undefined;
    if (!LOCAL_FILE_SYSTEMS.has(statfsSync(folder).type)) return undefined;
    watcher = watch(folder, { persistent: false }, (event, name) => {
      countEvent();
      if (event === 'rename' || name === basename(folder)) onName(name);
    });
  } catch {
    return undefined;
  }
  watching++;
  watcher.on('error', () => overflows++);
  return () => {
    watching--;
    // The kernel queues an event for this too, which nobody hears.
    countEvent();
    watcher.close();
  };
}

/**
 * Waits until every earlier change has been reported: the kernel queues an event as the change is
 * made, and the event loop polls between two turns. The number changes if reports were lost.
 */
export async function awaitReports(): Promise<number> {
  await nextTurn();
  await nextTurn();
  return burst > 0 && burst >= kernelLimits().burst ? ++overflows : overflows;
}
