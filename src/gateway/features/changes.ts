import { changeRoutes } from '../../admin/api/changes.js';
import { type ChangeRequest, Changes, type Made } from '../../changes/changes.js';
import type { CheckpointSource } from '../../changes/checkpoint-source.js';
import type { Draft } from '../../changes/draft.js';
import { recover } from '../../changes/recovery.js';
import { History } from '../../changes/history.js';
import { HOUR } from '../../platform/durations.js';
import { applyPatchTool } from '../../tools/files/apply-patch.js';
import { deletePathTool } from '../../tools/files/delete-path.js';
import { editFileTool } from '../../tools/files/edit-file.js';
import { listChangesTool } from '../../tools/files/list-changes.js';
import { manageFilesTool } from '../../tools/files/manage-files.js';
import { saveFileTool } from '../../tools/files/save-file.js';
import { undoTool } from '../../tools/files/undo.js';
import { writeFileTool } from '../../tools/files/write-file.js';
import type { Core } from '../core.js';

export interface ChangesFeature {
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
    editFileTool(changes),
    applyPatchTool(changes),
    manageFilesTool(changes),
    saveFileTool(changes, core.network),
    deletePathTool(changes),
    listChangesTool(changes, history),
    undoTool(history),
  );
  core.apiRoutes.push(changeRoutes({ changes, history, journal: core.journal }));
  core.lifecycle.onStart(() => recover(changes, core.journal));
  core.lifecycle.every(HOUR, () => changes.prune());

  return {
    make: (request, plan) => changes.make(request, plan),
    useCheckpoints: (source) => (history.checkpoints = source),
  };
}
