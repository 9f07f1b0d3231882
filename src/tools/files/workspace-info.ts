import { z } from 'zod';
import { formatFacts } from '../../calls/reply.js';
import { defineTool, type Tool } from '../../calls/tool.js';

export const workspaceInfo: Tool = defineTool({
  name: 'workspace_info',
  description: 'Shows the workspaces, the mode and the scopes of this connection.',
  input: z.strictObject({}),
  scope: 'mcp:read',
  effect: 'read',
  handler: (_input, { caller, policy }) => ({
    facts: { platform: process.platform, mode: policy.rules.mode, scopes: caller.scopes.join(',') },
    text: policy.guard.workspaces
      .map(({ root, access, mode, confine }) =>
        formatFacts({ workspace: root, access, mode, confine }),
      )
      .join('\n'),
  }),
});
