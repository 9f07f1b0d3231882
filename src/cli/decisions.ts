import type { Command } from 'commander';
import { type Approval, Approvals, type Decision } from '../approvals/store.js';
import { formatTime, print, printJson } from '../lib/terminal.js';
import { withRecords } from '../owner/records.js';

export function defineDecision(command: Command, decision: Decision): void {
  command
    .argument('[id]', 'the approval; without it, those that wait are listed')
    .option('--json', 'print JSON')
    .action((id: string | undefined, { json }: { json?: boolean }) =>
      withRecords(({ database, journal }, { home }) => {
        const approvals = new Approvals(database, journal, home);
        if (id === undefined) list(approvals, json);
        else decide(approvals, id.trim().toLowerCase(), decision, json);
      }),
    );
}

function list(approvals: Approvals, json = false): void {
  const waiting = approvals
    .waiting()
    .map((approval) => ({ ...approval, arguments: approvals.argumentsOf(approval.id) }));
  if (json) return printJson(waiting);
  if (waiting.length === 0) return print('Nothing is waiting for your approval.');
  for (const approval of waiting) print(...describe(approval, approval.arguments), '');
  print('Decide with "gatehouse approve ID" or "gatehouse deny ID".');
}

function decide(approvals: Approvals, id: string, decision: Decision, json = false): void {
  const details = approvals.argumentsOf(id);
  const approval = approvals.decide(id, decision, 'cli');
  if (json) return printJson(approval);
  const result =
    decision === 'approved'
      ? 'Approved. It runs once, when the client repeats the call.'
      : 'Denied. It will not run.';
  print(...describe(approval, details), '', result);
}

function describe(approval: Approval, details: Record<string, unknown> = {}): string[] {
  const { id, client, tool, reason, paths, createdAt } = approval;
  return [
    `${id}  ${formatTime(createdAt)}`,
    `  ${client} wants to use ${tool}. ${reason}`,
    ...Object.entries(details).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`),
    ...paths.map((path) => `  real path: ${path}`),
  ];
}
