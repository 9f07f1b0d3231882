import { type Command, Option } from 'commander';
import type { Records } from '../owner/records.js';
import type { Grant } from '../grants/grants.js';
import { stopJobsOfGrants } from '../jobs/client-commands.js';
import { ClientStore } from '../oauth/clients/client-store.js';
import { shutOut } from '../oauth/shut-out.js';
import { Failure } from '../lib/failure.js';
import { printable } from '../lib/text.js';
import { formatTime, print, printJson } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

interface RevokeOptions {
  grant?: string;
  client?: string;
  all?: boolean;
  removeClients?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Shut a client out and end its jobs; works while Gatehouse is stopped too')
    .addOption(
      new Option('--grant <id>', 'one grant').conflicts(['client', 'all', 'removeClients']),
    )
    .addOption(new Option('--client <id>', 'every grant of one client').conflicts('all'))
    .option('--all', 'every grant')
    .option('--remove-clients', 'also forget the registered clients')
    .option('--json', 'print JSON')
    .action(revoke);
}

async function revoke(options: RevokeOptions, command: Command): Promise<void> {
  const isChosen = Boolean(options.grant || options.client || options.all);
  if (!isChosen && (!process.stdin.isTTY || options.removeClients)) {
    command.error(
      'Say what to revoke: --grant ID, --client ID or --all. "gatehouse grants" lists the ids.',
    );
  }
  await withHomeRecords(async (records, home) => {
    const revoked = isChosen ? revokeChosen(records, options) : await askAndRevoke(records);
    report(revoked, options);
    // The gateway would end them within a second, but it may be down.
    await stopJobsOfGrants(
      home,
      revoked.map(({ id }) => id),
    );
  });
}

function report(revoked: Grant[], { json, removeClients }: RevokeOptions): void {
  if (json) return printJson({ revoked: revoked.map(({ id }) => id) });
  if (revoked.length === 0) print('Nothing was revoked.');
  print(...revoked.map(({ id, clientName }) => `Revoked ${id} (${clientName}).`));
  if (removeClients) print('To connect a removed client again, add its connector anew.');
}

function revokeChosen(
  records: Records,
  { grant: grantId, client, removeClients }: RevokeOptions,
): Grant[] {
  const { database, grants } = records;
  if (grantId) {
    const grant = grants.findLive(grantId);
    if (!grant) throw notFound(`live grant ${grantId}`);
    grants.revoke([grant.id], 'owner');
    return [grant];
  }
  const isKnown = !client || new ClientStore(database).find(client) !== undefined;
  const revoked = shutOut(records, { clientId: client, removeClients });
  if (!isKnown && revoked.length === 0) throw notFound(`client ${client}`);
  return revoked;
}

async function askAndRevoke(records: Records): Promise<Grant[]> {
  const live = records.grants.listLive();
  if (live.length === 0) return [];
  const { isCancel, select } = await import('@clack/prompts');
  const answer = await select<RevokeOptions>({
    message: 'Which connection should be shut out?',
    options: [
      ...live.map((grant) => ({
        value: { grant: grant.id },
        label: `${printable(grant.clientName)} (${grant.id}, last used ${formatTime(grant.lastUsedAt)})`,
      })),
      { value: { all: true }, label: 'All of them' },
    ],
  });
  return isCancel(answer) ? [] : revokeChosen(records, answer);
}

function notFound(what: string): Failure {
  return new Failure('not_found', `There is no ${what}. "gatehouse grants" lists the ids.`);
}
