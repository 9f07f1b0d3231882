import { SeenVersions } from '../../changes/versions.js';
import { listDirectory } from '../../tools/files/list-directory.js';
import { readFileTool } from '../../tools/files/read-file.js';
import { searchFiles } from '../../tools/files/search-files.js';
import { workspaceInfoTool } from '../../tools/files/workspace-info.js';
import { summarizeGit } from '../../tools/git/summary.js';
import type { Core } from '../core.js';

export function addReading(core: Core): void {
  const readFile = readFileTool(new SeenVersions(core.database));
  core.toolbox.add(workspaceInfoTool(summarizeGit), listDirectory, readFile, searchFiles);
}
