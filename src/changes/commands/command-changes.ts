import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Limits } from '../../config/limits.js';
import type { JobChange, JobWatcher, WatchedJob } from '../../jobs/job-watcher.js';
import type { JobRequest } from '../../jobs/launcher.js';
import { MINUTE } from '../../lib/durations.js';
import { newId } from '../../lib/secrets.js';
import { explainError } from '../../lib/system-errors.js';
import { printable } from '../../lib/text.js';
import type { Dialect } from '../../policy/commands/command.js';
import type { PathGuard } from '../../policy/guard.js';
import { isInside } from '../../workspace/disk.js';
import { inBatches } from '../batches.js';
import type { Changes } from '../changes.js';
import { projectOf } from '../checkpoints/project.js';
import { notesOn } from '../describe.js';
import type { Difference } from '../snapshots/snapshot.js';
import { nameIn, snapshotRootOf, type Snapshots, waitFor } from '../snapshots/snapshots.js';
import { isSaved, type Uncovered, withFolders } from '../snapshots/state.js';
import { pathsOf, type Step } from '../steps.js';
import { BACKGROUND, type Run, type RunStore } from './run-store.js';
import { addSteps, type Outcome } from './to-steps.js';

const MAX_LOST = 200;
const MAX_REPORTED = 5000;
const MAX_PATHS = 500;
/** A watch misses a write through a memory map, so every file is checked this often. */
const RECHECK_MS = 10 * MINUTE;

const LONG = "The job ran for a while, so this change may hold the owner's own edits too.";
const SHARED = 'Another command ran at the same time, so this change may hold its work too.';
const EARLIER = 'The files were not saved just before, so this change may hold earlier edits too.';

interface OpenRun extends Run {
  /** A folder that this scan or a later one has read was saved before the command began. */
  firstScan: number;
  /** Whether the command's arguments name a path. With `workdir`, it tells whose a difference is. */
  names?: (path: string) => boolean;
  workdir?: string;
  /** Undo puts files back, but not a commit or a switch of branch, so the reply must say so. */
  movedHead?: () => Uncovered[];
  /** The run began with a line typed into a terminal. */
  isTyped?: boolean;
  isEnding?: boolean;
  /** The job is over, but its change could not be stored yet. */
  isOverdue?: boolean;
  closing?: Promise<void>;
}

interface Parts {
  changes: Changes;
  snapshots: Snapshots;
  currentGuard: () => PathGuard;
  dialect: Dialect;
  limits: Limits;
  onError: (error: unknown) => void;
}

/** Makes what each command does to each workspace one change. */
export class CommandChanges implements JobWatcher {
  private readonly store: RunStore;
  private readonly runs = new Set<OpenRun>();
  /** The paths that file tools are changing at this moment. */
  private readonly edits = new Set<Set<string>>();
  /** The runs of terminals that a reply has already named. */
  private readonly reported = new LRUCache<string, true>({ max: MAX_REPORTED });
  private readonly checkedAt = new Map<string, number>();

  constructor(private readonly parts: Parts) {
    this.store = parts.changes.store.runs;
    parts.snapshots.listener = (root, difference, since) => this.attribute(root, difference, since);
    parts.changes.wrapWrite = (steps, work) => this.excludeEdit(steps, work);
  }

  async beforeStart({ id, request, shown, client }: WatchedJob): Promise<void> {
    const { snapshots, dialect } = this.parts;
    const { analyseCommand, trackHead } = await import('./analysis.js');
    const workdir = request.workdir.absolute;
    const analysis = analyseCommand(request, dialect);
    if (analysis.onlyReads) return;

    const guard = this.parts.currentGuard();
    const root = snapshotRootOf(guard, workdir) ?? request.workdir.workspace.root;
    const runIn = (where: string): OpenRun => ({
      ...newRun({ jobId: id, root: where, command: shown, client }, snapshots.nextScan),
      names: analysis.names,
      workdir,
    });
    const own: OpenRun = { ...runIn(root), movedHead: trackHead(workdir, root) };
    const others = writableRoots(request, guard)
      .filter((one) => one !== root)
      .map(runIn);
    await Promise.all([
      this.saveFor(own, guard, projectOf(request.workdir)),
      ...others.map((run) => this.saveFor(run, guard)),
    ]);
    try {
      const lost = own.gap ? [] : await analysis.uncovered(snapshots, root, guard);
      const isElsewhere = (path: string): boolean => others.some((run) => isInside(run.root, path));
      own.lost = lost.filter(({ path }) => !isElsewhere(path)).slice(0, MAX_LOST);
    } catch (error) {
      own.gap = `What the command destroys could not be checked. ${this.explain(error)}`;
    }
    for (const run of [own, ...others]) this.open(run);
  }

  /** Whether a command is known to change no file. */
  async onlyReads(command: string | string[]): Promise<boolean> {
    const { onlyReads } = await import('../../policy/commands/read-only.js');
    return onlyReads(command, this.parts.dialect);
  }

  async beforeInput(jobId: string): Promise<void> {
    await this.split(jobId, { isTyped: true });
  }

  async afterEnd(jobId: string, leavesProcesses?: boolean): Promise<void> {
    if (leavesProcesses) return this.split(jobId, { caution: BACKGROUND });
    const closings = [...this.runs]
      .filter((run) => run.jobId === jobId)
      .map((run) => this.close(run));
    await waitFor(Promise.all(closings), this.parts.limits.recordMs).catch(() => undefined);
  }

  async changeOf(jobId: string, isRunning: boolean): Promise<JobChange> {
    if (isRunning && this.runsOf(jobId).some((run) => run.isTyped)) await this.split(jobId);
    const open = this.runsOf(jobId).filter((run) => run.caution !== BACKGROUND);
    // A job that outlives its call overlaps with whatever the owner does next.
    if (isRunning) for (const run of open) run.caution ??= LONG;
    else if (open.length > 0) {
      const state = open.some((run) => run.isOverdue)
        ? 'could not be recorded yet. That is tried again'
        : 'is still being recorded';
      const note = `[What the command changed ${state}: see list_changes later.]`;
      return { notes: [note, ...open.flatMap((run) => this.notes(run))] };
    }
    const closed = this.store.lastClosed(jobId).filter(({ id }) => !this.reported.has(id));
    if (isRunning) for (const { id } of closed) this.reported.set(id, true);
    const changed = closed.filter(({ id }) => this.parts.changes.store.find(id));
    const notes = (closed.length > 0 ? closed : open).flatMap((run) =>
      this.notes(changed.includes(run) ? run : { ...run, caution: null }),
    );
    for (const { id, root } of changed.slice(1)) {
      notes.push(`[It made a further change, in ${printable(root)}: ${id}]`);
    }
    return { changeId: changed[0]?.id, notes: [...new Set(notes)] };
  }

  /** Takes up the runs of an earlier gateway. The jobs that have ended meanwhile get their changes. */
  recover(isRunning: (jobId: string) => boolean): void {
    for (const stored of this.store.open()) {
      const firstScan = stored.state === 'saved' ? 0 : Infinity;
      const run = { ...stored, caution: stored.caution ?? LONG, firstScan };
      this.runs.add(run);
      if (!isRunning(run.jobId)) void this.close(run);
    }
  }

  /** Tries again to store the changes that could not be, as on a full disk. */
  async retry(): Promise<void> {
    await Promise.all([...this.runs].filter((run) => run.isOverdue).map((run) => this.close(run)));
  }

  /** The job's current run in each workspace. */
  private runsOf(jobId: string): OpenRun[] {
    const runs = [...this.runs].filter((run) => run.jobId === jobId);
    return [...new Map(runs.map((run) => [run.root, run])).values()];
  }

  /** Saves a run's workspace. The command's own project comes first, and gets more time. */
  private async saveFor(run: OpenRun, guard: PathGuard, project?: string): Promise<void> {
    const { snapshots, limits } = this.parts;
    const { root } = run;
    const whole = project === undefined ? `the workspace ${printable(root)}` : 'the workspace';
    let unsaved = project === undefined || project === root ? whole : guard.show(project);
    try {
      const first =
        project === undefined
          ? Promise.resolve()
          : snapshots.scan(root, { guard, only: [nameIn(root, project)] });
      const saved = first.then(async () => {
        if (project !== root) await snapshots.scan(root, { guard });
        if (run.state === 'closed') return;
        Object.assign(run, { state: 'saved', firstScan: 0 });
        if (this.runs.has(run)) this.store.put(run);
      });
      saved.catch(() => undefined);
      await waitFor<unknown>(first, limits.snapshotMs);
      unsaved = whole;
      await waitFor(saved, limits.otherProjectsMs);
    } catch (error) {
      run.gap = `Not all of ${unsaved} was saved before the command, so some of what it changed may not come back. ${this.explain(error)}`;
    }
  }

  private open(run: OpenRun): void {
    run.startedAt = Date.now();
    this.runs.add(run);
    try {
      this.store.put(run);
    } catch (error) {
      // On a full disk, the command may be the one that frees space.
      this.explain(error);
    }
  }

  /** Ends a job's runs and starts its next ones, as for each line typed into a terminal. */
  private async split(jobId: string, next: Partial<OpenRun> = {}): Promise<void> {
    const closings = this.runsOf(jobId)
      .filter((run) => !run.closing)
      .map((run) =>
        this.close(run, () => {
          const fresh = newRun(run, run.firstScan);
          const gap = run.state === 'saved' ? null : run.gap;
          this.open({ ...fresh, state: run.state, gap, workdir: run.workdir, ...next });
        }),
      );
    await waitFor(Promise.all(closings), this.parts.limits.recordMs).catch(() => undefined);
  }

  private close(run: OpenRun, startNext?: () => void): Promise<void> {
    if (run.closing) {
      // A job may end while its terminal's run is being split.
      return run.closing.then(() => {
        const next = this.runsOf(run.jobId).find(({ root }) => root === run.root);
        return next && next !== run ? this.close(next) : undefined;
      });
    }
    return (run.closing = this.record(run, startNext)
      .catch((error: unknown) => {
        run.isOverdue = !startNext || run.state === 'closed';
        run.caution ??= LONG;
        this.explain(error);
      })
      .finally(() => (run.closing = undefined)));
  }

  private async record(run: OpenRun, startNext?: () => void): Promise<void> {
    const { snapshots, changes, limits } = this.parts;
    const { id, root, client } = run;
    if (Date.now() - run.startedAt > limits.longJobMs) run.caution ??= LONG;
    if (run.state !== 'closed') {
      run.isEnding = true;
      const guard = this.parts.currentGuard();
      const skipsUnscanned = run.state === 'unsaved';
      const snapshot = await snapshots.scan(root, { guard, skipsUnscanned });
      startNext?.();
      run.state = 'closed';
      if (this.isRecheckDue(root)) {
        snapshot.invalidate();
        snapshots.scan(root, { guard }).catch((error: unknown) => this.explain(error));
      }
      // Another scan may have found differences for this run that are not stored yet.
      await snapshot.flush();
    }

    const outcome: Outcome = { steps: [], lost: [] };
    const rounds = await this.store.differences(id);
    for (const round of rounds) await addSteps(root, round, outcome);
    if (outcome.steps.length > 0) outcome.lost.push(...(run.movedHead?.() ?? []));
    const lost = new Map([...run.lost, ...outcome.lost].map((one) => [one.path, one]));
    run.lost = [...lost.values()].slice(0, MAX_LOST);
    if (outcome.steps.length > 0) {
      const change = { id, at: Date.now(), tool: 'command', client, undoes: null };
      const paths = await outermostPaths(root, outcome.steps);
      await changes.store.addDone(change, paths, outcome.steps, () => this.store.put(run));
    } else if (run.gap || run.lost.length > 0) this.store.put(run);
    else this.store.remove(id);
    this.runs.delete(run);
    if (rounds.length > 0) await this.store.prune();
  }

  private isRecheckDue(root: string): boolean {
    const last = this.checkedAt.get(root);
    const isDue = last !== undefined && Date.now() - last > RECHECK_MS;
    if (isDue || last === undefined) this.checkedAt.set(root, Date.now());
    return isDue;
  }

  /** No system says who wrote a file, so a difference goes to the likeliest of the running commands. */
  private attribute(root: string, difference: Difference, since: number): (() => void) | undefined {
    const { name, before } = difference;
    const wasSaved = before !== undefined && (isSaved(before) || before.kind === 'folder');
    const candidates = [...this.runs].filter(
      (run) => run.root === root && run.state !== 'closed' && (run.firstScan <= since || wasSaved),
    );
    if (candidates.length === 0) return undefined;
    const isEdited = (paths: Set<string>): boolean =>
      withFolders(name).some((one) => paths.has(join(root, one)));
    if ([...this.edits].some(isEdited)) return undefined;

    const path = join(root, name);
    const likeliest = narrow(candidates, [
      (run) => run.names?.(path) === true,
      (run) => run.workdir !== undefined && isInside(run.workdir, path),
    ]);
    const run = narrow(likeliest, [(one) => one.isEnding === true]).at(-1);
    if (!run) return undefined;
    const known = run.caution;
    if (likeliest.length > 1) run.caution ??= SHARED;
    if (run.firstScan > since) run.caution ??= EARLIER;
    const isRunChanged = run.caution !== known || run.gap !== null;
    return () => {
      if (isRunChanged)
        this.store.put({ ...run, state: run.state === 'saved' ? 'saved' : 'unsaved' });
      this.store.add(run.id, difference);
    };
  }

  /** Keeps a file tool's work out of the changes of the commands that run meanwhile. */
  private async excludeEdit<Result>(steps: Step[], work: () => Promise<Result>): Promise<Result> {
    const paths = new Set(steps.flatMap(pathsOf));
    await this.scanPaths(paths);
    this.edits.add(paths);
    try {
      return await work();
    } finally {
      await this.scanPaths(paths);
      this.edits.delete(paths);
    }
  }

  private async scanPaths(paths: Set<string>): Promise<void> {
    for (const root of new Set([...this.runs].map((run) => run.root))) {
      const only: string[] = [];
      for await (const batch of inBatches([...paths])) {
        only.push(...batch.filter((path) => isInside(root, path)).map((one) => nameIn(root, one)));
      }
      if (only.length === 0) continue;
      try {
        const guard = this.parts.currentGuard();
        await this.parts.snapshots.scan(root, { guard, only, skipsUnscanned: true });
      } catch (error) {
        for (const run of this.runs) if (run.root === root) run.caution ??= EARLIER;
        this.explain(error);
      }
    }
  }

  private notes(run: Run): string[] {
    return notesOn(run, (path) => (isInside(run.root, path) ? nameIn(run.root, path) : path));
  }

  private explain(error: unknown): string {
    const failure = explainError(error);
    if (failure?.code !== 'too_slow' && failure?.code !== 'stopping') {
      this.parts.onError(error);
    }
    return failure?.message ?? 'The owner can see why with "gatehouse logs".';
  }
}

function newRun(
  { jobId, root, command, client }: Pick<Run, 'jobId' | 'root' | 'command' | 'client'>,
  firstScan: number,
): OpenRun {
  const blank = { state: 'unsaved' as const, caution: null, gap: null, lost: [] };
  return { id: newId('change'), jobId, root, command, client, startedAt: 0, firstScan, ...blank };
}

/** Filters by each test in turn, but skips a test that no run passes. */
function narrow(runs: OpenRun[], tests: ((run: OpenRun) => boolean)[]): OpenRun[] {
  return tests.reduce(
    (left, test) => (left.length > 1 && left.some(test) ? left.filter(test) : left),
    runs,
  );
}

/** The workspaces that a command can write: all without a sandbox, and else those it was granted. */
function writableRoots({ workdir, sandbox }: JobRequest, guard: PathGuard): string[] {
  const granted =
    workdir.workspace.confine && sandbox !== 'outside' ? (sandbox?.write ?? []) : undefined;
  const roots = guard.workspaces
    .filter(
      ({ root, access }) =>
        granted?.some((path) => isInside(root, path) || isInside(path, root)) ?? access === 'write',
    )
    .flatMap(({ root }) => snapshotRootOf(guard, root) ?? []);
  return [...new Set(roots)];
}

/** A few paths that hold all the steps, for listing, guarding and locking. */
async function outermostPaths(root: string, steps: Step[]): Promise<string[]> {
  let paths = new Set<string>();
  for await (const batch of inBatches(steps))
    for (const path of batch.flatMap(pathsOf)) paths.add(path);
  for (;;) {
    const outermost: string[] = [];
    for await (const batch of inBatches([...paths])) {
      outermost.push(...batch.filter((path) => !paths.has(dirname(path))));
    }
    if (outermost.length <= MAX_PATHS) return outermost.sort();
    paths = new Set(outermost.map((path) => (path === root ? root : dirname(path))));
  }
}
