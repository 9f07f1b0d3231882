import { type FilesystemConfig, getDefaultWritePaths } from '@anthropic-ai/sandbox-runtime';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { Failure } from '../lib/failure.js';
import type { Invocation } from '../os/shells.js';
import type { Command } from './bubblewrap.js';
import { type Access, isWithin, type Rules, shellQuote } from './access.js';
import type { SandboxSpec } from './spec.js';

const WILDCARD = /[*?[\]]/g;
/** Carries the command to the shell inside the sandbox. Nothing outside evaluates it. */
const SCRIPT_VARIABLE = 'GATEHOUSE_SCRIPT';
/** What follows the network's rules in the library's profile. Later rules win. */
const AFTER_NETWORK = '\n; File read\n';

/** The call of sandbox-exec. The command's variables are set inside it, and are in no argv. */
export function seatbeltInvocation(
  { rules, scratch, ownPorts }: SandboxSpec,
  { argv, env, isTerminal }: Command & { isTerminal: boolean },
): Invocation {
  const { denyRead, allowRead, allowWrite, denyWrite } = seatbeltConfig(new Map(rules));
  const devices = getDefaultWritePaths().filter((path) => path.startsWith('/dev/'));
  const line = wrapCommandWithSandboxMacOS({
    command: `eval "$${SCRIPT_VARIABLE}"`,
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    // This opens every port on localhost, the proxy's included.
    allowLocalBinding: true,
    allowUnixSockets: [scratch],
    allowPty: isTerminal,
    readConfig: { denyOnly: denyRead, allowWithinDeny: allowRead },
    writeConfig: { allowOnly: [...devices, ...allowWrite], denyWithinAllow: denyWrite },
  });
  if (!line.includes(AFTER_NETWORK)) throw new Error('The sandbox library has changed.');
  const closed = ownPorts.flatMap((port) => [
    `(deny network-outbound (remote ip "localhost:${port}"))`,
    `(deny network-bind network-inbound (local ip "*:${port}"))`,
  ]);
  const variables = Object.entries(env).filter(([name]) => /^[a-z_]\w*$/i.test(name));
  const script = [
    `unset ${SCRIPT_VARIABLE}`,
    // The shell keeps a few names for itself, and `command` lets it go on after one.
    ...variables.map(([name, value]) => `command export ${shellQuote([`${name}=${value}`])}`),
    `exec ${shellQuote(argv)}`,
  ];
  return {
    argv: [
      '/bin/sh',
      '-c',
      `exec ${line.replace(AFTER_NETWORK, `\n${closed.join('\n')}${AFTER_NETWORK}`)}`,
    ],
    env: { PATH: '/usr/bin:/bin', [SCRIPT_VARIABLE]: script.join('\n') },
  };
}

/** The rules in the form from which the library writes a macOS sandbox profile. */
export function seatbeltConfig(rules: Rules): FilesystemConfig {
  const having = (wanted: Access): string[] =>
    [...rules].filter(([, access]) => access === wanted).map(([path]) => path);
  const [hidden, readable, writable] = [having('hidden'), having('read'), having('write')];

  const unusable = writable.find((path) => path.search(WILDCARD) >= 0);
  if (unusable) {
    throw new Failure('unusable_name', `${unusable} has * ? [ or ] in its name. Rename it.`);
  }
  const guarded = [...hidden, ...readable].filter((path) =>
    writable.some((root) => isWithin(root, path)),
  );
  return {
    denyRead: hidden.map(asPattern),
    allowRead: [...readable.filter((path) => path.search(WILDCARD) < 0), ...writable],
    allowWrite: writable,
    denyWrite: guarded.map(asPattern),
  };
}

/** The library reads each path as a glob, in which `[id]` would not match itself. */
function asPattern(path: string): string {
  return path.replace(WILDCARD, '?');
}
