import { workspaceInfo } from '../../tools/files/workspace-info.js';
import type { Core } from '../core.js';

export function addReading(core: Core): void {
  core.toolbox.add(workspaceInfo);
}
