import { handoffRoutes } from '../../admin/api/handoffs.js';
import { HOUR } from '../../platform/durations.js';
import { Handoffs } from '../../tools/tasks/handoffs/store.js';
import type { Core } from '../core.js';

export function addHandoffs(core: Core): void {
  const handoffs = new Handoffs(core.database);
  core.toolbox.addOnFirstUse(['mcp:tasks'], async () => {
    const { handoffTool } = await import('../../tools/tasks/handoffs/tool.js');
    core.toolbox.add(handoffTool(handoffs));
  });
  core.apiRoutes.push(handoffRoutes(handoffs, core.journal));
  core.releases.onRevoked((grantId) => handoffs.releaseClaimsOf(grantId));
  core.lifecycle.every(HOUR, () => handoffs.prune());
}
