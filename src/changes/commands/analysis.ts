import { lstatSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { enclosingRepository, gitFolderOf } from '../../git/folders.js';
import { SafeGit } from '../../git/safe-git.js';
import type { JobRequest } from '../../jobs/launcher.js';
import { SECOND } from '../../lib/durations.js';
import { stampOf } from '../../lib/file-stamp.js';
import type { Command, Dialect } from '../../policy/commands/command.js';
import { destructionOf, expandTarget, matcherOf } from '../../policy/commands/destructive.js';
import { onlyReads } from '../../policy/commands/read-only.js';
import { recogniseCommands } from '../../policy/commands/recognise.js';
import type { PathGuard } from '../../policy/guard.js';
import { realPath } from '../../policy/real-path.js';
import { writableBy } from '../../sandbox/permissions.js';
import { isInside } from '../../workspace/disk.js';
import { isRebuildable } from '../snapshots/rebuildable.js';
import { snapshotRootOf, type Snapshots } from '../snapshots/snapshots.js';
import type { Uncovered } from '../snapshots/state.js';

const GIT_TIME_MS = 10 * SECOND;

interface CommandAnalysis {
  onlyReads: boolean;
  /** Whether the command's words name this path, or a folder around it. */
  names: (path: string) => boolean;
  uncovered: (snapshots: Snapshots, root: string, guard: PathGuard) => Promise<Uncovered[]>;
}

/** What a command's words tell about the files that it will change. */
export function analyseCommand(request: JobRequest, dialect: Dialect): CommandAnalysis {
  const { command, workdir, env = {}, input = 'none' } = request;
  const commands = recogniseCommands(command, dialect, workdir.absolute) ?? [];
  const isPlain = input === 'none' && Object.keys(env).length === 0;
  const canWrite = writableBy(workdir.workspace, request.sandbox ?? { write: [] });
  return {
    onlyReads: isPlain && onlyReads(command, dialect),
    names: matcherOf(commands),
    async uncovered(snapshots, root, guard) {
      const found: Uncovered[][] = [];
      // Guessed targets are skipped: the scan after the command names what was really lost.
      for (const one of commands.filter((each) => !destructionOf(each)?.isGuess)) {
        found.push(await uncoveredTargets(one, root, guard, snapshots));
      }
      return found.flat().filter(({ path }) => canWrite(path));
    },
  };
}

/** What a recognised destructive command would destroy for good, build output and packages aside. */
export async function uncoveredTargets(
  command: Command,
  workdir: string,
  guard: PathGuard,
  snapshots: Snapshots,
): Promise<Uncovered[]> {
  const root = snapshotRootOf(guard, workdir);
  const destruction = destructionOf(command);
  if (root === undefined || !destruction) return [];
  const { targets, overwritten, reach, isGuess } = destruction;
  const expand = async (words: string[]): Promise<string[]> =>
    (await Promise.all(words.map((word) => expandTarget(word, command.folder ?? workdir)))).flat();
  // Writing goes through a link, and a log or a scratch file is there to be written again.
  const written = (await expand(overwritten))
    .map((path) => realPath(path))
    .filter(
      (path) => lstatSync(path, { throwIfNoEntry: false })?.isFile() && !path.endsWith('.log'),
    );
  const paths = [...new Set([...(await expand(targets)), ...written])].filter(
    (path) => !isScratch(path, guard),
  );

  const found = (await snapshots.uncovered(root, paths, guard)).filter((one) => {
    if (one.reason === 'git history') return reach === 'all' && !isGuess;
    return !isRebuildable(one, root) && (reach !== 'untracked' || one.reason !== 'ignored');
  });
  return reach === 'tracked' && found.length > 0 ? edited(found, command.folder ?? workdir) : found;
}

/** Returns a function that names the folder's repository if its HEAD has moved since this call. */
export function trackHead(folder: string, workspace: string): () => Uncovered[] {
  const root = enclosingRepository(folder, workspace);
  if (root === undefined) return () => [];
  const read = (): string => {
    try {
      return stampOf(lstatSync(join(gitFolderOf(root), 'logs', 'HEAD'), { bigint: true }));
    } catch {
      return 'absent';
    }
  };
  const before = read();
  return () => (read() === before ? [] : [{ path: join(root, '.git'), reason: 'git history' }]);
}

/** A file directly in the system's temporary folder. */
function isScratch(path: string, guard: PathGuard): boolean {
  const isTemporary = ['/tmp', tmpdir()].some((folder) => dirname(path) === realPath(folder));
  return (
    isTemporary &&
    !guard.workspaces.some(({ root }) => isInside(path, root) || isInside(root, path))
  );
}

/** Git itself brings back a tracked file that has no edits. */
async function edited(found: Uncovered[], folder: string): Promise<Uncovered[]> {
  const root = enclosingRepository(folder);
  if (root === undefined) return [];
  try {
    const place = { root, gitFolder: gitFolderOf(root) };
    const git = await SafeGit.open(place, AbortSignal.timeout(GIT_TIME_MS));
    const records = await git.list(['status', '--porcelain', '-z', '-uno', '--no-renames']);
    const names = records.map((record) => record.slice(3));
    return found.filter(({ path }) => {
      const name = relative(root, path).replaceAll('\\', '/');
      return names.some((one) => !name || one === name || one.startsWith(`${name}/`));
    });
  } catch {
    return found;
  }
}
