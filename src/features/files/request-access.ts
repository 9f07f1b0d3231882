import { statSync } from 'node:fs';
import { z } from 'zod';
import { defineTool, type Tool } from '../../calls/tool.js';
import { Failure, Refusal } from '../../lib/failure.js';
import type { PathGuard } from '../../policy/guard.js';

/** The gate puts the question, and the owner's approval changes the policy. The handler only reports. */
export const requestAccess: Tool = defineTool({
  name: 'request_access',
  description: 'Asks the owner to add a folder as a workspace, or to make one writable.',
  input: z.strictObject({
    path: z.string().min(1),
    access: z.enum(['read', 'write']).default('read'),
    reason: z
      .string()
      .refine((text) => text.length <= 1000, 'may have 1000 characters')
      .optional(),
  }),
  scope: 'mcp:read',
  effect: 'change',
  isHarmless: ({ access }) => access === 'read',
  request({ path, access }, { policy: { guard } }) {
    const folder = folderAt(path, guard);
    if (guard.permits(folder, access)) return undefined;
    return { kind: 'folder', path: folder, access };
  },
  handler({ path, access }, { policy: { guard } }) {
    const { absolute, workspace } = guard.resolve({ path, access });
    return { facts: { status: 'granted', path: absolute, access: workspace.access } };
  },
});

function folderAt(path: string, guard: PathGuard): string {
  const folder = guard.resolveRequested({ path });
  if (guard.isHidden(folder) || folder.toLowerCase().split(/[\\/]/).includes('.git')) {
    throw new Refusal(
      'secret_path',
      `${path} is secret, denied or part of .git, and cannot be a workspace.`,
    );
  }
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Failure(
    'not_a_folder',
    `${path} is not a folder. Give the full path of one, or start with ~.`,
  );
}
