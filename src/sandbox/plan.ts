import { dirname } from 'node:path';
import type { WorkspaceRules } from '../policy/schema.js';

/** What the runner needs to know of the policy. */
export interface Plan {
  /** The workspace that holds the command. */
  root: string;
  workdir: string;
  /** The workspace's temporary folder. */
  scratch: string;
  workspaces: WorkspaceRules[];
  ownPaths: string[];
  ownPorts: number[];
  hosts: string[];
  read: string[];
  /** The owner's PATH, whose programs stay usable. */
  programFolders: string[];
  isTerminal: boolean;
}

export type Access = 'hidden' | 'read' | 'write';

/** What a command may do with each real path and its contents. The nearest rule applies. */
export type Rules = Map<string, Access>;

export function accessTo(rules: Rules, path: string): Access {
  return rules.get(path) ?? (dirname(path) === path ? 'read' : accessTo(rules, dirname(path)));
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function shellQuote(words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}
