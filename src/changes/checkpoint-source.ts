import type { PathGuard } from '../policy/guard.js';
import type { Actor } from './actor.js';

export interface CheckpointSummary {
  id: string;
  at: number;
  /** The project's real, absolute folder. */
  root: string;
}

export interface Restored {
  /** The change that takes the restore back. Undefined if nothing differed. */
  changeId?: string;
  /** A checkpoint of the state just before the restore. */
  checkpointId?: string;
  /** The files that it changed, one a line. */
  text: string;
}

/** What `undo`, `list_changes`, the command line and the API need for a `checkpoint_…` id. */
export interface CheckpointSource {
  find(id: string): CheckpointSummary | undefined;
  /** Newest first. */
  list(): CheckpointSummary[];
  /** The files that restoring would change, one a line. */
  preview(id: string, guard: PathGuard): Promise<string>;
  restore(id: string, actor: Actor & { guard: PathGuard }): Promise<Restored>;
}
