import type { Tool } from '../../src/calls/tool.js';
import { listingOf } from '../../src/mcp/listing.js';
import { code, prose } from './markdown.js';

interface Schema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  maxLength?: number;
}

const EFFECTS = {
  read: 'Only reads',
  change: 'Makes changes',
  destroy: 'May overwrite or act beyond recall',
};

function typeOf(schema: Schema): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map(typeOf))].join(' or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.const !== undefined) return code(schema.const);
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return [schema.type ?? 'any'].flat().join(' or ');
}

function notesOf(schema: Schema) {
  const most = schema.maximum ?? schema.maxItems ?? schema.maxLength;
  return [
    schema.description && prose(schema.description).replace(/\.?$/, '.'),
    most !== undefined && `At most ${most}.`,
    schema.default !== undefined && `Default ${code(schema.default)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function rowsOf(schema: Schema, prefix = ''): string[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, property]) => [
    `| \`${prefix}${name}${schema.required?.includes(name) ? '' : '?'}\` | ${typeOf(property)} | ${notesOf(property)} |`,
    ...rowsOf(property, `${prefix}${name}.`),
    ...rowsOf(property.items ?? {}, `${prefix}${name}[].`),
  ]);
}

function sectionOf(tool: Tool) {
  const rows = rowsOf(listingOf(tool).inputSchema as Schema);
  const table =
    rows.length > 0
      ? ['| Argument | Type | Notes |', '| --- | --- | --- |', ...rows].join('\n')
      : 'No arguments.';
  return [
    `## ${tool.name}`,
    `Scope \`${tool.scope}\`. ${EFFECTS[tool.effect]}.`,
    prose(tool.description),
    table,
  ].join('\n\n');
}

const INTRODUCTION = `# Tools

Generated from the tool declarations by \`pnpm generate\`. A \`?\` marks an optional argument.

Relative paths start at the first workspace. A reply is text, plus an image where there is one. Its
first line holds facts as \`key=value\`. A failure sets \`isError\` and starts with \`error=<code>\`. A
reply holds at most 20,000 characters, says what it left out, and comes within 45 seconds. A request
may be up to 8 MB.`;

export function toolReference(tools: Tool[]) {
  const index = [...new Set(tools.map(({ scope }) => scope))].map((scope) => {
    const links = tools
      .filter((tool) => tool.scope === scope)
      .map(({ name }) => `[${name}](#${name})`);
    return `| \`${scope}\` | ${links.join(', ')} |`;
  });
  const table = ['| Scope | Tools |', '| --- | --- |', ...index].join('\n');
  return `${[INTRODUCTION, table, ...tools.map(sectionOf)].join('\n\n')}\n`;
}
