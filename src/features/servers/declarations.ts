import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Reply, ReplyImage } from '../../lib/reply.js';
import type { Call, Effect } from '../../calls/tool.js';
import type { ForeignTool } from '../../calls/toolbox.js';
import { serverScope } from '../../grants/scopes.js';
import { messageOf } from '../../lib/failure.js';
import { shorten } from '../../lib/text.js';
import type { ServerRules } from '../../policy/schema.js';

const MAX_TOOLS = 100;
/** The longest name that every client accepts. */
const MAX_NAME = 64;
const MAX_DESCRIPTION = 2000;
const MAX_SCHEMA = 20_000;
const MAX_IMAGES = 4;

export type Arguments = Record<string, unknown>;

interface Origin {
  name: string;
  rules: ServerRules;
  call(tool: string, input: Arguments, call: Call): Promise<CallToolResult>;
}

export interface Declarations {
  tools: ForeignTool[];
  /** Each tool that cannot be served, with the reason. */
  leftOut: string[];
}

/** Turns a server's tools into declarations that take the one call path. */
export async function declareTools(origin: Origin, listed: ListedTool[]): Promise<Declarations> {
  const wanted = origin.rules.tools;
  const missing = wanted?.filter((name) => !listed.some((tool) => tool.name === name)) ?? [];
  const leftOut = missing.map((name) => `${name} (the server has no such tool)`);
  const tools = new Map<string, ForeignTool>();
  for (const source of listed.filter(({ name }) => wanted?.includes(name) ?? true)) {
    try {
      if (tools.size >= MAX_TOOLS) throw new Error(`over ${MAX_TOOLS} tools`);
      const tool = await declareTool(origin, source);
      if (tools.has(tool.name)) throw new Error('its name is taken');
      tools.set(tool.name, tool);
    } catch (error) {
      leftOut.push(`${shorten(source.name, MAX_NAME)} (${shorten(messageOf(error), 100)})`);
    }
  }
  return { tools: [...tools.values()], leftOut };
}

async function declareTool(origin: Origin, source: ListedTool): Promise<ForeignTool> {
  const name = `${origin.name}__${source.name.replace(/[^\w-]/g, '_')}`;
  if (name.length > MAX_NAME) throw new Error(`its name is over ${MAX_NAME} characters`);
  if (JSON.stringify(source.inputSchema).length > MAX_SCHEMA) {
    throw new Error(`its schema is over ${MAX_SCHEMA} characters`);
  }
  const hints = origin.rules.trust_hints ? source.annotations : undefined;
  return {
    name,
    description: shorten(source.description ?? source.title ?? source.name, MAX_DESCRIPTION),
    jsonSchema: source.inputSchema,
    input: await validatorOf(source),
    scope: serverScope(origin.name),
    effect: effectOf(hints),
    openWorld: hints?.openWorldHint ?? true,
    handler: async (input, call) =>
      toReply(await origin.call(source.name, input as Arguments, call)),
  };
}

async function validatorOf({ inputSchema }: ListedTool): Promise<z.ZodType<Arguments>> {
  const { fromJsonSchema } = await import('@modelcontextprotocol/client');
  const { validate } = fromJsonSchema(inputSchema as object)['~standard'];
  return z.record(z.string(), z.unknown()).superRefine((input, context) => {
    const verdict = validate(input);
    if (verdict instanceof Promise) throw new Error('The schema validator is not synchronous');
    for (const { message } of verdict.issues ?? []) context.addIssue({ code: 'custom', message });
  });
}

function effectOf(hints: ListedTool['annotations']): Effect {
  if (hints?.readOnlyHint) return 'read';
  return hints?.destructiveHint === false ? 'change' : 'destroy';
}

function toReply(result: CallToolResult): Reply {
  const texts: string[] = [];
  const images: ReplyImage[] = [];
  for (const part of result.content) {
    if (part.type === 'text') texts.push(part.text);
    else if (part.type === 'resource_link') texts.push(`${part.name}: ${part.uri}`);
    else if (part.type === 'resource' && 'text' in part.resource) texts.push(part.resource.text);
    else if (part.type === 'image' && images.length < MAX_IMAGES) {
      images.push({ data: Buffer.from(part.data, 'base64'), mimeType: part.mimeType });
    } else texts.push(`[One ${part.type} part was left out.]`);
  }
  if (texts.length === 0 && result.structuredContent !== undefined) {
    texts.push(JSON.stringify(result.structuredContent));
  }
  // Gatehouse's own facts line comes first, so that the server's text cannot imitate it.
  const facts = { parts: result.content.length };
  const error = result.isError ? 'server_error' : undefined;
  return { error, facts, text: texts.join('\n'), images };
}
