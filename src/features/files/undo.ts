import { z } from 'zod';
import { defineTool, type Tool } from '../../calls/tool.js';
import { actorOf } from '../../changes/actor.js';
import { type History, isCheckpointId } from '../../changes/history.js';
import type { PathRequest } from '../../policy/guard.js';

export function undoTool(history: History): Tool {
  return defineTool({
    name: 'undo',
    description: 'Takes back a change, or restores a checkpoint. An undo can itself be undone.',
    input: z.strictObject({
      change_id: z.string().describe('A change_id or checkpoint_id'),
      force: z.boolean().optional().describe('Replace later edits too'),
    }),
    scope: 'mcp:write',
    effect: 'change',
    furtherScopes: ({ change_id: id }) => (isCheckpointId(id) ? ['mcp:delete'] : []),
    paths: ({ change_id: id }) => ({
      all: history
        .pathsOf(id)
        .map((path): PathRequest => ({ path, access: 'write', follow: false })),
    }),
    risk({ change_id: id }) {
      if (!isCheckpointId(id)) return undefined;
      return `Restoring this checkpoint takes back every later edit in ${history.checkpoint(id).root}, the owner's own too.`;
    },
    async handler({ change_id: id, force = false }, call) {
      const { changeId, checkpointId, text } = await history.undo(id, actorOf(call), force);
      if (!changeId) return { facts: { unchanged: true }, text };
      return { facts: { change_id: changeId, checkpoint_id: checkpointId, undid: id }, text };
    },
  });
}
