import type { Command } from 'commander';
import { formatTime, print, printJson, printTable } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

export function define(command: Command): void {
  command
    .description('List what is connected, and what it may do')
    .option('--json', 'print JSON')
    .action(listGrants);
}

async function listGrants(options: { json?: boolean }): Promise<void> {
  const grants = await withHomeRecords((records) => records.grants.listLive());
  if (options.json) return printJson(grants);
  if (grants.length === 0)
    return print('Nothing is connected. "gatehouse connect" shows how to connect.');
  printTable([
    ['GRANT', 'CLIENT', 'CLIENT ID', 'LAST USED', 'SCOPES'],
    ...grants.map((grant) => [
      grant.id,
      grant.clientName,
      grant.clientId,
      formatTime(grant.lastUsedAt),
      grant.scopes.join(' '),
    ]),
  ]);
}
