import type { Scope } from '../grants/scopes.js';
import { Failure } from '../platform/failure.js';
import { didYouMean, shorten } from '../platform/text.js';
import type { Tool } from './tool.js';

/** A tool of another server, listed with that server's own JSON Schema. */
export interface ForeignTool extends Tool {
  jsonSchema: object;
}

/** Tools that come and go while the gateway runs. */
export interface ToolSource {
  /** Answers promptly and never throws, since every other tool is listed with these. */
  list(scopes: readonly Scope[]): Promise<Tool[]>;
  /** Undefined if the name is not one of this source's. */
  find(name: string, scopes: readonly Scope[]): Promise<Tool | undefined>;
}

/** Every tool, in the stable order in which clients list them. */
export class Toolbox {
  private readonly tools = new Map<string, Tool>();
  private source?: ToolSource;

  add(...tools: Tool[]): void {
    for (const tool of tools) this.tools.set(tool.name, tool);
  }

  mount(source: ToolSource): void {
    this.source = source;
  }

  async list(scopes: readonly Scope[]): Promise<Tool[]> {
    return [...this.builtIn(scopes), ...((await this.source?.list(scopes)) ?? [])];
  }

  /** Finds a tool whatever its scope, so that the caller can be told which scope it lacks. */
  async find(name: string, scopes: readonly Scope[]): Promise<Tool> {
    const tool = this.tools.get(name) ?? (await this.source?.find(name, scopes));
    if (tool) return tool;
    throw unknownTool(name, this.builtIn(scopes));
  }

  builtInTool(name: string): Tool | undefined {
    return this.tools.get(name);
  }

  private builtIn(scopes: readonly Scope[]): Tool[] {
    return [...this.tools.values()].filter((tool) => scopes.includes(tool.scope));
  }
}

export function unknownTool(name: string, known: Tool[]): Failure {
  const names = known.map((tool) => tool.name);
  return new Failure(
    'unknown_tool',
    `There is no tool "${shorten(name, 100)}".${didYouMean(name, names)}`,
  );
}
