import { type Command, InvalidArgumentError, Option } from 'commander';
import { IDLE_DAYS } from '../grants/grants.js';
import { runningSettings } from '../health/instance.js';
import { DAY, HOUR, MINUTE, SECOND } from '../lib/durations.js';
import { chooseScopes, issueToken, nameOption, scopeOption } from './local-access.js';
import { formatTime, print, printError, printJson } from '../lib/terminal.js';
import { withRecords } from '../owner/records.js';

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

interface TokenOptions {
  name: string;
  scope?: string[];
  expires: number;
  json?: boolean;
}

export function define(command: Command): void {
  const expires = new Option('--expires <time>', 'how long it lasts, such as 30m, 12h or 7d');
  command
    .description('Make a scoped, expiring, revocable token for a script')
    .addOption(nameOption('Script'))
    .addOption(scopeOption('read'))
    .addOption(expires.argParser(parseLifetime).default(DAY, '1d'))
    .option('--json', 'print JSON')
    .action(makeToken);
}

function makeToken(options: TokenOptions, command: Command): Promise<void> {
  return withRecords(async (records, saved) => {
    const settings = await runningSettings(saved);
    const scopes = chooseScopes(command, settings, options.scope ?? ['read']);
    const expiresAt = Date.now() + options.expires;
    const grant = records.grants.create({
      clientId: 'gatehouse:token',
      clientName: `${options.name} (token)`,
      scopes,
      expiresAt,
    });
    const token = await issueToken(records, settings, grant, options.expires);
    const url = settings.resource;
    if (options.json) return printJson({ token, grantId: grant.id, scopes, expiresAt, url });

    // Only the token goes to standard output, so that a script can capture it.
    print(token);
    printError(`It allows ${scopes.join(' ')} at ${url} until ${formatTime(expiresAt)}.`);
    if (settings.TUNNEL === 'quick') printError("It ends sooner if the tunnel's address changes.");
    printError(`It is not shown again. To end it: gatehouse revoke --grant ${grant.id}`);
  });
}

function parseLifetime(text: string): number {
  const [, count, unit = ''] = /^(\d+)\s*([smhd])$/.exec(text.trim().toLowerCase()) ?? [];
  const lifetime = Number(count) * (UNITS[unit] ?? 0);
  if (lifetime > 0 && lifetime <= IDLE_DAYS * DAY) return lifetime;
  throw new InvalidArgumentError(`Give a time from 1s to ${IDLE_DAYS}d, such as 30m, 12h or 7d.`);
}
