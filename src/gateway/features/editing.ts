import { applyPatchTool } from '../../tools/files/apply-patch.js';
import { deletePathTool } from '../../tools/files/delete-path.js';
import { editFileTool } from '../../tools/files/edit-file.js';
import { listChangesTool } from '../../tools/files/list-changes.js';
import { manageFilesTool } from '../../tools/files/manage-files.js';
import { saveFileTool } from '../../tools/files/save-file.js';
import { undoTool } from '../../tools/files/undo.js';
import { writeFileTool } from '../../tools/files/write-file.js';
import type { Core } from '../core.js';
import type { ChangesFeature } from './changes.js';

export function addEditing(core: Core, { changes, history }: ChangesFeature): void {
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
}
