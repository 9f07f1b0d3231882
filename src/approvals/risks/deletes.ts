import { existsSync, statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { uncoveredTargets } from '../../changes/commands/analysis.js';
import { listUncovered } from '../../changes/describe.js';
import type { Snapshots } from '../../changes/snapshots/snapshots.js';
import type { Uncovered } from '../../changes/snapshots/state.js';
import { realPath } from '../../policy/real-path.js';
import type { Action, Writable } from '../action.js';
import { enclosingRepository, gitFolderOf } from '../../git/folders.js';
import { SafeGit } from '../../git/safe-git.js';
import type { PathGuard } from '../../policy/guard.js';
import { type Command, isOption, isParameter, SCRATCH } from '../../policy/commands/command.js';
import { locate } from '../../policy/commands/recognise.js';

const MAX_TARGETS = 30;
const DELETES = /^(rm|ri|remove-item|del|erase|rd|rmdir)$/;
const CMD_SWITCH = /^(\/[sqfp])+$/i;

/** Names what the commands would destroy that undo could not bring back. */
export async function riskOfLoss(
  commands: Command[],
  { paths: [workdir], policy: { guard }, signal }: Action,
  snapshots: Snapshots,
  canWrite: Writable,
): Promise<string | undefined> {
  if (!workdir) return undefined;
  const lost = new Map<string, Uncovered>();
  for (const command of commands) {
    signal.throwIfAborted();
    const found = await uncoveredTargets(command, workdir.absolute, guard, snapshots);
    for (const one of found) if (canWrite(one.path)) lost.set(one.path, one);
    // Each further command would wait for the snapshot again.
    if (found.some(({ reason }) => reason === 'not saved yet')) break;
  }
  if (lost.size === 0) return undefined;
  const named = listUncovered([...lost.values()], (path) => guard.show(path));
  return `It may destroy what undo cannot bring back: ${named}.`;
}

/** Whether the command deletes a tree that might be missed: any but those that git ignores. */
export async function deletesTree(
  command: Command,
  guard: PathGuard,
  canWrite: Writable,
  gitMs: number,
): Promise<boolean> {
  const targets = recursiveTargets(command);
  if (!targets) return false;
  // With no target, PowerShell takes them from the pipeline.
  if (targets.length === 0 || targets.length > MAX_TARGETS) return true;
  for (const target of targets) {
    const path = locate(target, command.folder);
    // A wildcard may stand for a folder around the workspace.
    if (path && !/[*?[]/.test(path) && !canWrite(path) && !canWrite(realPath(path))) continue;
    if (!(await isDisposable(target, command.folder, guard, gitMs))) return true;
  }
  return false;
}

function recursiveTargets({ program, args }: Command): string[] | undefined {
  const isRecursive =
    /^rimraf(@|$)/.test(program) || (DELETES.test(program) && args.some(recurses));
  if (!isRecursive || args.some((arg) => arg.toLowerCase() === '-whatif')) return undefined;
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const before = args.slice(0, end).filter((arg, index) => {
    const isValue = /^-(erroraction|ea)$/i.test(args[index - 1] ?? '');
    return !isOption(arg) && !CMD_SWITCH.test(arg) && !isValue;
  });
  return [...before, ...args.slice(end + 1)];
}

function recurses(arg: string): boolean {
  if (CMD_SWITCH.test(arg)) return /s/i.test(arg);
  const isShortGroup = /^-[dfirvx]+$/i.test(arg) && /r/i.test(arg);
  return isShortGroup || isParameter(arg, 'recurse') || arg.startsWith('--r');
}

async function isDisposable(
  target: string,
  folder: string | undefined,
  guard: PathGuard,
  gitMs: number,
): Promise<boolean> {
  if (target.startsWith(SCRATCH)) return !target.includes('..');
  const path = locate(target, folder);
  if (!path || !guard.permits(path, 'write') || !guard.permits(dirname(path), 'write'))
    return false;
  // As in `rm -rf node_modules package-lock.json`: for a plain file, -r means nothing.
  if (existsSync(path) && statSync(path).isFile()) return true;
  return isIgnoredByGit(path, gitMs);
}

async function isIgnoredByGit(path: string, gitMs: number): Promise<boolean> {
  const root = enclosingRepository(path);
  // A repository is never disposable, even inside one that ignores it.
  if (root === undefined || root === path) return false;
  // The slash makes a pattern such as `dist/` match a folder that is not there yet.
  const asked = `./${relative(root, path)}/`;
  try {
    const place = { root, gitFolder: gitFolderOf(root) };
    const git = await SafeGit.open(place, AbortSignal.timeout(gitMs));
    return (await git.ask(['check-ignore', asked])) !== undefined;
  } catch {
    // If git cannot tell, as behind a link, the owner is asked.
    return false;
  }
}
