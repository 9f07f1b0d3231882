import { z } from 'zod';
import { section, word } from '../fields.js';
import { scalar } from './servers.js';

const agentSchema = section({
  command: z.string().min(1),
  args: z
    .array(scalar)
    .default([])
    .describe(
      'For a plain agent, {prompt} stands for the prompt; without it, it is sent to stdin.',
    ),
  env: z.record(z.string(), scalar).default({}),
  protocol: word(['codex', 'plain'])
    .optional()
    .describe('By default codex for the agent named codex, and plain for any other.'),
});

export const agentsSchema = z
  .record(z.string(), agentSchema)
  .default({})
  .describe('Local coding agents for agent_run. Codex on the PATH needs no entry.');

export type AgentRules = z.output<typeof agentSchema>;
