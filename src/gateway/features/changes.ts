import { type ChangeRequest, Changes, type Made } from '../../changes/changes.js';
import type { CheckpointSource } from '../../changes/checkpoint-source.js';
import type { Draft } from '../../changes/draft.js';
import { recover } from '../../changes/recovery.js';
import { History } from '../../changes/history.js';
import { HOUR } from '../../platform/durations.js';
import { listChangesTool } from '../../tools/files/list-changes.js';
import { undoTool } from '../../tools/files/undo.js';
import { writeFileTool } from '../../tools/files/write-file.js';
import type { Core } from '../core.js';

export interface ChangesFeature {
  /** Records what a grant read, so that it cannot overwrite a later version unseen. */
  noteRead: (grantId: string, absolute: string, version: string) => void;
  /** Makes the writes and deletes that `plan` puts in the draft, as one change that can be undone. */
  make: (request: ChangeRequest, plan: (draft: Draft) => Promise<void>) => Promise<Made>;
  /** Lets `undo`, `list_changes`, the command line and the API take a checkpoint's id. */
  useCheckpoints: (source: CheckpointSource) => void;
}

export function addChanges(core: Core): ChangesFeature {
  const changes = new Changes(core.database, core.settings.home.root);
  const history = new History(changes, () => core.policy.current().guard);

  core.toolbox.add(
    writeFileTool(changes, core.repeats),
    listChangesTool(changes, history),
    undoTool(history),
  );
  core.lifecycle.onStart(() => recover(changes, core.journal));
  core.lifecycle.every(HOUR, () => changes.prune());

  return {
    noteRead: (grantId, absolute, version) => changes.seen.note(grantId, absolute, version),
    make: (request, plan) => changes.make(request, plan),
    useCheckpoints: (source) => (history.checkpoints = source),
  };
}
