import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { realPath } from '../policy/real-path.js';
import { accessTo, isWithin, type Rules } from './access.js';
import { loopbackPorts, type SandboxSpec } from './spec.js';

const MAX_LINES = 200;
const MAX_LINE_CHARACTERS = 1000;
const MAX_NAMED = 8;

const READ_ONLY = /read-only file ?system|EROFS/i;
const BUSY = /resource busy|EBUSY/i;
const DENIED = /permission denied|EACCES|operation not permitted|EPERM|unpack failed/i;
const MISSING =
  /no such file|ENOENT|not found|nonexistent|does not (exist|appear to be a git)|can(not|'t) (find|open|cd)/i;
const WRITING =
  /cannot (create|touch|remove|move|make)|mkdir|failed to create|couldn't open temporary/i;
const PATH = /'([^']+)'|"([^"]+)"|‘([^’]+)’|([^\s'"‘’:,()]+)/g;
const REFUSED = /ECONNREFUSED|refused|(couldn't|could not|failed to|can't) (connect|reach)/i;
const LOOPBACK_PORT =
  /(?:localhost|127\.0\.0\.1|::1)\W{1,4}(?:\([\d.:]+\),? )?(?:port[ =])?(\d{2,5})\b(?!\.\d)/g;
const NEEDS_CREDENTIALS =
  /^ssh: (Could not resolve hostname|connect to host .*(unreachable|not permitted))|Permission denied \(publickey|could not read (Username|Password) for/m;
const NO_DIRECT_NETWORK =
  /getaddrinfo EAI_AGAIN|connect ENETUNREACH|Temporary failure in name resolution|Network is unreachable/;
const PROXY_REFUSAL = /\b403\b|proxy|tunnel|allowlist/i;
const LISTENER = /^ *\d+: \w+:(\w{4}) \w+:0000 0A /gm;

/** What a command needed for a path. No permission lets it `move` or delete a mount point. */
type Need = 'read' | 'write' | 'move';

export interface Evidence {
  /** What the job printed. */
  output: string;
  hasFailed: boolean;
  workdir: string;
  refusedHosts: string[];
  /** Unknown for a job from before the gateway's last start. */
  spec?: SandboxSpec;
  /** Gatehouse's state and code, which no permission opens. */
  ownPaths: string[];
  /** The ports at which confined servers are published. */
  publishedPorts(): Promise<number[]>;
}

/**
 * What the sandbox kept from a command, and how to ask for it; or nothing. An error in the output
 * counts only if the rules and the real files or ports bear it out.
 */
export async function explainBlocked(evidence: Evidence): Promise<string | undefined> {
  const { output, spec, ownPaths } = evidence;
  const lines = output.split('\n').map((line) => line.slice(0, MAX_LINE_CHARACTERS));
  const paths = spec ? blockedPaths(lines, new Map(spec.rules), evidence.workdir) : [];
  const ports = spec?.linux ? await blockedPorts(lines, spec, evidence) : [];
  const isOwnPath = (path: string): boolean => ownPaths.some((own) => isWithin(own, path));
  const isOwnPort = (port: number): boolean => spec?.ownPorts.includes(port) ?? false;
  const pathsNeeding = (wanted: Need): string[] =>
    paths.flatMap(([path, access]) => (access === wanted && !isOwnPath(path) ? path : []));
  const wanted = Object.entries({
    read: pathsNeeding('read'),
    write: [...new Set(pathsNeeding('write').map(nearestExisting))],
    hosts: [
      ...refusedHosts(evidence),
      ...ports.flatMap((port) => (isOwnPort(port) ? [] : `localhost:${port}`)),
    ],
  }).flatMap(([kind, names]) => (names.length > 0 ? [[kind, names.slice(0, MAX_NAMED)]] : []));

  const escalate = 'sandbox_permissions: "require_escalated" and a justification';
  const notes: string[] = [];
  if (paths.some(([path]) => isOwnPath(path)) || ports.some(isOwnPort)) {
    notes.push(
      "The sandbox keeps commands from Gatehouse's own files and ports. No permission opens them.",
    );
  }
  if (NEEDS_CREDENTIALS.test(output)) {
    notes.push(
      `The sandbox has no SSH and none of the owner's keys or credentials. To ask the owner, run the command again with ${escalate}.`,
    );
  } else if (pathsNeeding('move').length > 0) {
    notes.push(
      `The sandbox cannot move, replace or delete ${pathsNeeding('move').slice(0, MAX_NAMED).join(', ')}: it holds git's settings, hooks and secret files in place, with the folders around them. To ask the owner, run the command again with ${escalate}.`,
    );
  } else if (wanted.length > 0) {
    const permissions = JSON.stringify(Object.fromEntries(wanted));
    notes.push(
      `The sandbox blocked ${wanted.flatMap(([, names]) => names).join(', ')}. If the work needs that, ask the owner: run the command again with sandbox_permissions: "with_additional_permissions", additional_permissions: ${permissions} and a justification. "require_escalated" asks to run with no sandbox.`,
    );
  } else if (NO_DIRECT_NETWORK.test(output)) {
    notes.push(
      `The sandbox reaches the network only through the proxy in HTTPS_PROXY. If the program cannot use it, ask the owner: run it again with ${escalate}.`,
    );
  }
  return notes.join(' ') || undefined;
}

/** A command that works and does not mention it, as with telemetry, did not need the host. */
function refusedHosts({ refusedHosts: hosts, hasFailed, output }: Evidence): string[] {
  const isNoticed = hasFailed || PROXY_REFUSAL.test(output);
  return hosts.filter((host) => isNoticed || output.includes(host));
}

function blockedPaths(lines: string[], rules: Rules, workdir: string): [string, Need][] {
  const found = new Map<string, Need>();
  const errors = lines.filter((line) =>
    [READ_ONLY, BUSY, DENIED, MISSING].some((kind) => kind.test(line)),
  );
  for (const line of errors.slice(-MAX_LINES)) {
    const words = [...line.matchAll(PATH)].map((match) => match.slice(1).join(''));
    // A line begins with the program's name, and only a name that stands apart is a file's.
    const names = words.filter(
      (word, at) => (at > 0 || !line.startsWith(`${word}: `)) && isNamedIn(line, word),
    );
    for (const name of names) {
      const path = locate(name, workdir);
      const access = path && neededFor(line, path, rules);
      if (access && (found.get(path) ?? 'read') === 'read') found.set(path, access);
    }
  }
  return [...found];
}

/** Only what exists can be opened to a command. */
function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function isNamedIn(line: string, word: string): boolean {
  return (
    /^[~.]|\//.test(word) ||
    [`${word}: `, `'${word}'`, `‘${word}’`].some((form) => line.includes(form))
  );
}

function locate(name: string, workdir: string): string | undefined {
  try {
    return realPath(
      resolve(workdir, name.replace(/^~(?=\/)/, homedir()).replace(/^file:\/\//, '')),
    );
  } catch {
    return undefined;
  }
}

function neededFor(line: string, path: string, rules: Rules): Need | undefined {
  if (BUSY.test(line)) {
    const isHeld = [...rules].some(
      ([inner, access]) => access !== 'write' && isWithin(path, inner),
    );
    return isHeld ? 'move' : undefined;
  }
  const access = accessTo(rules, path);
  if (access === 'write') return undefined;
  if (READ_ONLY.test(line)) return 'write';
  // Node reports a folder that it cannot make on a read-only disk as missing.
  if (/ENOENT.*mkdir/.test(line) && existsSync(dirname(path))) return 'write';
  // On macOS a refused write reads "Operation not permitted".
  if (access === 'read')
    return process.platform === 'darwin' && /not permitted|EPERM/i.test(line) ? 'write' : undefined;
  // A hidden file in a visible folder is there, and refuses to open. Node calls that "not found".
  const isRefused = DENIED.test(line) || line.endsWith(`${basename(path)}: not found`);
  if (!isRefused && accessTo(rules, dirname(path)) !== 'hidden') return undefined;
  if (WRITING.test(line)) return existsSync(dirname(path)) ? 'write' : undefined;
  if (!existsSync(path)) return undefined;
  return /git repository/.test(line) ? 'write' : 'read';
}

async function blockedPorts(
  lines: string[],
  spec: SandboxSpec,
  evidence: Evidence,
): Promise<number[]> {
  const named = lines
    .filter((line) => REFUSED.test(line))
    .flatMap((line) => [...line.matchAll(LOOPBACK_PORT)].map(([, port]) => Number(port)));
  if (named.length === 0) return [];
  const open = [...loopbackPorts(spec), ...(await evidence.publishedPorts())];
  const tables = ['/proc/net/tcp', '/proc/net/tcp6']
    .filter(existsSync)
    .map((path) => readFileSync(path, 'latin1'));
  const listening = [...tables.join('').matchAll(LISTENER)].map(([, hex = '']) =>
    Number.parseInt(hex, 16),
  );
  return [...new Set(named)].filter((port) => listening.includes(port) && !open.includes(port));
}
