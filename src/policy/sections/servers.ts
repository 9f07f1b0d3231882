import { z } from 'zod';
import { isLoopbackName } from '../../lib/addresses.js';
import { section, texts, toggle } from '../fields.js';

/** YAML reads an unquoted `8080` or `true` as a number or a boolean. */
export const scalar: z.ZodType<string> = z
  .union([z.string(), z.number(), z.boolean()])
  .transform(String);

function isLocalUrl(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && isLoopbackName(url.hostname);
}

const serverSchema = section({
  command: z.string().min(1).optional().describe('A program that speaks MCP over stdio.'),
  args: z.array(scalar).default([]),
  env: z.record(z.string(), scalar).default({}),
  cwd: z.string().min(1).default('~'),
  url: z
    .string()
    .refine(isLocalUrl, 'must be an address on this computer, like http://127.0.0.1:3000/mcp')
    .optional()
    .describe('A Streamable HTTP server on this computer, instead of a command.'),
  headers: z.record(z.string(), scalar).default({}),
  tools: texts.optional().describe('The tools to serve. By default, all of them.'),
  trust_hints: toggle
    .default(false)
    .describe('Believe the server when it says that a tool only reads.'),
}).refine(
  ({ command, url }) => (command === undefined) !== (url === undefined),
  'needs either a command or a url',
);

export const serversSchema = z
  .record(z.string().regex(/^[A-Za-z][A-Za-z0-9-]{0,23}$/), serverSchema, {
    error: ({ code }) =>
      code === 'invalid_key'
        ? 'a name is up to 24 letters, digits and hyphens, and starts with a letter'
        : undefined,
  })
  .default({})
  .describe('Other local MCP servers, served as <name>__<tool>.');

export type ServerRules = z.output<typeof serverSchema>;
