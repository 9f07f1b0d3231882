import { z } from 'zod';
import { section, texts, toggle, word } from './fields.js';
import { agentsSchema } from './sections/agents.js';
import { browserSchema } from './sections/browser.js';
import { confinementSchema } from './sections/confinement.js';
import { desktopSchema } from './sections/desktop.js';
import { rulesSchema } from './sections/rules.js';
import { serversSchema } from './sections/servers.js';

export const DEFAULT_WORKSPACE = '~/gatehouse-workspace';

/** What applies while there is no policy file. */
export const DEFAULT_POLICY = `mode: standard\nworkspaces:\n  - path: ${DEFAULT_WORKSPACE}\n`;

export const MODES = ['read-only', 'ask', 'standard', 'unrestricted'] as const;
export type Mode = (typeof MODES)[number];

const workspaceSchema = section({
  path: z.string().min(1).describe('A folder: absolute, or starting with ~.'),
  access: word(['read', 'write']).default('write'),
  mode: word(MODES).optional().describe('Overrides the top-level mode in this workspace.'),
  confine: toggle
    .optional()
    .describe('Whether commands run in the sandbox. By default true, except in unrestricted mode.'),
  deny: texts.default([]).describe('Patterns to hide, on top of the built-in secret patterns.'),
  allow: texts.default([]).describe('Exceptions to the denied and secret patterns.'),
});

export const policySchema = section({
  mode: word(MODES).default('standard'),
  workspaces: z
    .array(workspaceSchema)
    .min(1)
    .prefault([{ path: DEFAULT_WORKSPACE }]),
  rules: rulesSchema,
  confinement: confinementSchema,
  browser: browserSchema,
  desktop: desktopSchema,
  agents: agentsSchema,
  servers: serversSchema,
});

export type WorkspaceRules = z.output<typeof workspaceSchema>;
export type PolicyRules = z.output<typeof policySchema>;

/** Whether commands that start in this workspace belong in the sandbox. */
export function isConfined({ confine, mode }: WorkspaceRules, topMode: Mode): boolean {
  return confine ?? (mode ?? topMode) !== 'unrestricted';
}
