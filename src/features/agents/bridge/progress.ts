import { printable, shorten } from '../../../lib/text.js';
import { formatEvent, type BridgeEvent } from '../messages.js';

/** The parts of a Codex thread item that progress shows. */
export interface Item {
  type: string;
  id: string;
  text?: string;
  command?: string;
  status?: string;
  exitCode?: number | null;
  changes?: { path: string; kind: object; diff: string }[];
  server?: string;
  tool?: string;
}

export function emit(message: BridgeEvent): void {
  process.stdout.write(`${printable(formatEvent(message))}\n`);
}

/** Prints a heading, then Codex's text, indented so that it cannot pass for an event. */
export function print(heading: string, text?: string): void {
  const lines = text?.trim() ? text.trim().split(/\r?\n/) : [];
  const indented = lines.map((line) => `  ${line.replace(/[^\t]+/g, printable)}`);
  process.stdout.write(`${[printable(heading), ...indented].join('\n')}\n`);
}

export function printStarted(item: Item): void {
  if (item.type === 'commandExecution') print('Running:', shorten(item.command ?? '', 500));
}

export function printCompleted(item: Item): void {
  const { type, status, exitCode, changes = [] } = item;
  if (type === 'agentMessage' || type === 'plan') print('Codex:', item.text);
  if (type === 'commandExecution') {
    print(typeof exitCode === 'number' ? `Command exited ${exitCode}.` : `Command ${status}.`);
  }
  if (type === 'fileChange') print(`Edit ${status}:`, changes.map(({ path }) => path).join('\n'));
  if (type === 'mcpToolCall') print(`Tool ${status}:`, `${item.server} ${item.tool}`);
}
