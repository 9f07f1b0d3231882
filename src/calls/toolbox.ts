import type { Scope } from '../grants/scopes.js';
import { Failure } from '../platform/failure.js';
import { didYouMean, shorten } from '../platform/text.js';
import type { Tool } from './tool.js';

/** Every tool, in the stable order in which clients list them. */
export class Toolbox {
  private readonly tools = new Map<string, Tool>();

  add(...tools: Tool[]): void {
    for (const tool of tools) this.tools.set(tool.name, tool);
  }

  async list(scopes: readonly Scope[]): Promise<Tool[]> {
    return [...this.tools.values()].filter((tool) => scopes.includes(tool.scope));
  }

  /** Finds a tool whatever its scope, so that the caller can be told which scope it lacks. */
  async find(name: string, scopes: readonly Scope[]): Promise<Tool> {
    const tool = this.tools.get(name);
    if (tool) return tool;
    const known = (await this.list(scopes)).map((candidate) => candidate.name);
    throw new Failure(
      'unknown_tool',
      `There is no tool "${shorten(name, 100)}".${didYouMean(name, known)}`,
    );
  }
}
