import type { Command } from 'commander';
import { loadSettings, type Settings } from '../config/settings.js';
import type { Grant, Grants } from '../grants/grants.js';
import { describeScopes, type Scope } from '../grants/scopes.js';
import { runningSettings } from '../health/instance.js';
import { serveStdio } from '../mcp/stdio.js';
import { DAY } from '../lib/durations.js';
import { Refusal } from '../lib/failure.js';
import { chooseScopes, issueToken, nameOption, scopeOption } from './local-access.js';
import { print, printError } from '../lib/terminal.js';
import { withRecords } from '../owner/records.js';

/** The token stays in this process's memory, and is replaced when the gateway refuses it. */
const TOKEN_LIFETIME_MS = 30 * DAY;

interface StdioOptions {
  name: string;
  scope?: string[];
  renew?: boolean;
}

export function define(command: Command): void {
  command
    .description('Serve a local MCP client on standard input and output, through the gateway')
    .addOption(nameOption('Local client'))
    .addOption(scopeOption('read, write, patch, delete and git'))
    .option('--renew', "replace this name's grant, even a revoked one, and exit")
    .action(stdio);
}

async function stdio(options: StdioOptions, command: Command): Promise<void> {
  const settings = loadSettings();
  const { name } = options;
  const asked = options.scope && chooseScopes(command, settings, options.scope);
  const grant = await withRecords(({ database, grants }) =>
    database.durably(() => obtainGrant(grants, options, asked)),
  );
  if (options.renew) {
    return print(`${grant.clientName} may use ${grant.scopes.join(' ')}. Restart that client.`);
  }
  const lacking = asked?.filter((scope) => !grant.scopes.includes(scope)) ?? [];
  if (lacking.length > 0) {
    printError(`The grant lacks ${lacking.join(' ')}. ${renewal(name)}`);
  }

  const scopes = asked ?? grant.scopes;
  await serveStdio({
    url: `${settings.localUrl}/mcp`,
    newToken: () => newToken(settings, name, { ...grant, scopes }),
    warn: printError,
  });
}

/** Clients restart their servers by themselves, so a restart must not undo a revocation. */
function obtainGrant(grants: Grants, { name, renew }: StdioOptions, asked?: Scope[]): Grant {
  const clientId = `gatehouse:stdio:${name}`;
  const clientName = `${name} (stdio)`;
  const live = grants.listLive().find((grant) => grant.clientId === clientId);
  if (!renew) {
    if (live) return live;
    const last = grants.revokedSince(0).find((revoked) => revoked.clientName === clientName);
    if (last && last.reason !== 'lapsed') throw revokedRefusal(name);
  }
  if (live) grants.revoke([live.id], 'owner');
  const usual = describeScopes([]).filter(({ group }) => group === 'files');
  return grants.create({ clientId, clientName, scopes: asked ?? usual.map(({ scope }) => scope) });
}

/** The database is open only for this moment, so that an update can replace it. */
function newToken(settings: Settings, name: string, grant: Grant): Promise<string> {
  return withRecords(async (records) => {
    if (!records.grants.findLive(grant.id)) throw revokedRefusal(name);
    return issueToken(records, await runningSettings(settings), grant, TOKEN_LIFETIME_MS);
  });
}

function revokedRefusal(name: string): Refusal {
  return new Refusal('revoked', `The grant of "${name}" has been revoked. ${renewal(name)}`);
}

function renewal(name: string): string {
  return `The owner can run: gatehouse stdio --renew --name "${name}", with --scope as wanted.`;
}
