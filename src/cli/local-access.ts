import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Settings } from '../config/settings.js';
import type { Records } from '../owner/records.js';
import { AccessTokens } from '../grants/access-tokens.js';
import type { Grant } from '../grants/grants.js';
import { RefreshTokens } from '../grants/refresh-tokens.js';
import { describeScopes, type Scope } from '../grants/scopes.js';
import { SECOND } from '../lib/durations.js';
import { didYouMean, printable, shorten } from '../lib/text.js';
import { PolicyFile } from '../policy/policy-file.js';

const MAX_NAME_LENGTH = 60;

export function nameOption(fallback: string): Option {
  return new Option('--name <name>', 'what grants and the journal call it')
    .argParser(parseName)
    .default(fallback);
}

export function scopeOption(fallback: string): Option {
  const description = `what it may do, such as "read,shell", or "all" (default: ${fallback})`;
  return new Option('--scope <scopes...>', description);
}

/** Takes `read` for `mcp:read`, and lists split by commas or spaces. */
export function chooseScopes(command: Command, settings: Settings, words: string[]): Scope[] {
  const servers = Object.keys(new PolicyFile(settings).current().rules.servers);
  const offered = describeScopes(servers).map(({ scope }) => scope);
  const names = words.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean);
  const chosen = (names.length > 0 ? names : ['']).flatMap((name) => {
    if (name.toLowerCase() === 'all') return offered;
    const wanted = `mcp:${name.toLowerCase().replace(/^mcp:/, '')}`;
    const scope = offered.find((candidate) => candidate.toLowerCase() === wanted);
    if (scope) return [scope];
    return command.error(
      `"${printable(shorten(name, 60))}" is not a scope.${didYouMean(wanted, offered)} Choose from ${offered.join(', ')}.`,
    );
  });
  return offered.filter((scope) => chosen.includes(scope));
}

/** `settings` must be those of the running instance, since a token is valid for one public address. */
export function issueToken(
  { database, grants }: Records,
  settings: Settings,
  grant: Grant,
  lifetimeMs: number,
): Promise<string> {
  const tokens = new AccessTokens(settings, grants, new RefreshTokens(database, grants, 0));
  return tokens.issue(grant, { seconds: lifetimeMs / SECOND });
}

function parseName(text: string): string {
  const name = text.trim();
  if (name && name.length <= MAX_NAME_LENGTH && printable(name) === name) return name;
  throw new InvalidArgumentError(`Give 1 to ${MAX_NAME_LENGTH} characters on one line.`);
}
