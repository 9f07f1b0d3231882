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
