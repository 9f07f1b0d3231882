import { z } from 'zod';
import { section } from '../fields.js';

const serverSchema = section({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
});

export const serversSchema = z
  .record(z.string().regex(/^[A-Za-z][A-Za-z0-9-]{0,23}$/), serverSchema)
  .default({})
  .describe('Other local MCP servers, served as <name>__<tool>.');
