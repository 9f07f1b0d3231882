import { inBatches } from '../batches.js';
import type { Snapshot } from './snapshot.js';
import type { ProjectState } from './state.js';

/** One folder of a workspace's snapshot, with names that start from that folder. */
export class ProjectView {
  private readonly prefix: string;

  constructor(
    readonly snapshot: Snapshot,
    private readonly folder: string,
  ) {
    this.prefix = folder && `${folder}/`;
  }

  /** Undefined if that version is too long ago to tell. */
  changedSince(version: number): string[] | undefined {
    return this.snapshot
      .changedSince(version)
      ?.filter((name) => name.startsWith(this.prefix))
      .map((name) => name.slice(this.prefix.length));
  }

  /** What is at these names, or by default at all. */
  async state(names?: string[]): Promise<ProjectState> {
    const { snapshot, prefix } = this;
    const state: ProjectState = new Map();
    if (names) {
      for await (const batch of inBatches(names)) {
        for (const name of batch) {
          const file = snapshot.get(prefix + name);
          if (file) state.set(name, file);
        }
      }
      return state;
    }
    for await (const batch of snapshot.entries(this.folder)) {
      for (const [name, file] of batch) {
        if (name.startsWith(prefix)) state.set(name.slice(prefix.length), file);
      }
    }
    return state;
  }
}
