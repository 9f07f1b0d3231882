import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tool as ListedTool } from '@modelcontextprotocol/client';
import { writePrivateFile } from '../../os/private-files.js';
import { sha256 } from '../../lib/secrets.js';
import type { ServerRules } from '../../policy/schema.js';

/**
 * The tools that a server last offered, on disk. Clients keep a tool list for a long time,
 * so one fetched just after a restart must not miss a server that is slow to start.
 */
export class Catalogue {
  private readonly file: string;

  constructor(home: string, rules: ServerRules) {
    const identity = JSON.stringify([rules.command, rules.args, rules.cwd, rules.url]);
    this.file = join(home, 'servers', `${sha256(identity)}.json`);
  }

  read(): ListedTool[] | undefined {
    if (!existsSync(this.file)) return undefined;
    try {
      return JSON.parse(readFileSync(this.file, 'utf8')) as ListedTool[];
    } catch {
      // The server itself is asked next, and its answer replaces the damaged copy.
      return undefined;
    }
  }

  write(tools: ListedTool[]): void {
    writePrivateFile(this.file, JSON.stringify(tools));
  }
}
