import type { WorkspaceRules } from '../policy/schema.js';

/** Carries the plan to the runner, as JSON. */
export const PLAN_VARIABLE = 'GATEHOUSE_PLAN';
/** Carries the command to the shell inside the sandbox. Nothing outside evaluates it. */
export const SCRIPT_VARIABLE = 'GATEHOUSE_SCRIPT';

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

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);
}

export function shellQuote(words: string[]): string {
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}
