import type { Command } from 'commander';
import { describePermission, RememberedApprovals } from '../approvals/remembered.js';
import { Seal } from '../approvals/seal.js';
import { formatTime, print, printJson, printTable } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

interface Options {
  withdraw?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('List the approvals that you gave for a time or always, or withdraw one')
    .option('--withdraw <id>', 'withdraw this one, or "all"')
    .option('--json', 'print JSON')
    .action((options: Options) =>
      withHomeRecords(({ database, journal }, home) => {
        const remembered = new RememberedApprovals(database, journal, new Seal(home));
        if (options.withdraw === undefined) list(remembered, options);
        else withdraw(remembered, options.withdraw.trim().toLowerCase(), options);
      }),
    );
}

function list(remembered: RememberedApprovals, { json }: Options): void {
  const all = remembered.list();
  if (json) return printJson(all);
  if (all.length === 0) return print('No approval is remembered.');
  printTable(
    all.map((one) => [
      one.id,
      one.expiresAt === null ? 'always' : `until ${formatTime(one.expiresAt)}`,
      `${one.client} may ${describePermission(one)} in ${one.workspace}`,
    ]),
  );
  print('', 'Withdraw one with "gatehouse allowed --withdraw ID".');
}

function withdraw(remembered: RememberedApprovals, chosen: string, { json }: Options): void {
  const ids = chosen === 'all' ? remembered.list().map(({ id }) => id) : [chosen];
  const withdrawn = ids.map((id) => remembered.withdraw(id));
  if (json) return printJson(withdrawn);
  if (withdrawn.length === 0) return print('No approval is remembered.');
  print(
    ...withdrawn.map(
      (one) => `Withdrawn. ${one.client} must ask again to ${describePermission(one)}.`,
    ),
  );
}
