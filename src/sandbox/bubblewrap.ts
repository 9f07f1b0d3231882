import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import koffi from 'koffi';
import { errorCode, Failure } from '../lib/failure.js';
import { builtFile } from '../lib/install.js';
import { hideHostSockets } from './host-sockets.js';
import { type Access, accessTo, isWithin, type Rules } from './access.js';
import { seccompFilter } from './seccomp.js';
import type { LinuxPrograms, SandboxSpec } from './spec.js';

const O_PATH = 0o10000000;
const MFD_CLOEXEC = 1;
/** bubblewrap takes 9,000 arguments. A mount needs three, and so does a variable. */
const MAX_MOUNTS = 2500;
const MAX_VARIABLE_BYTES = 128 * 1024;
const NAMESPACES = [
  '--unshare-user',
  '--unshare-pid',
  '--unshare-ipc',
  '--unshare-uts',
  '--unshare-cgroup-try',
];
const SIGNALS = 'INT,TERM,HUP,QUIT';
const RELAY = { script: '/dev/.gatehouse/relay.mjs', socket: '/dev/.gatehouse/socket' };

/**
 * Runs outside the sandbox, before bubblewrap. It closes inherited descriptors and reopens those
 * that bubblewrap needs from the job host, since a program on a terminal inherits none. It ignores
 * signals, or bubblewrap would die of one and the job would end while the command still ran.
 */
const LAUNCH_SCRIPT = `trap '' ${SIGNALS.replaceAll(',', ' ')}
for n in /proc/self/fd/*; do n=\${n##*/}; ((n > 2)) && eval "exec $n<&-"; done
for n in $2; do eval "exec $n</proc/$1/fd/$n" || exit 126; done
shift 2; exec "$@"`;
/** Starts the relay inside a command's own network, and waits until it is ready. */
const RELAY_SCRIPT = `read -r _ < <(/usr/bin/env -i "$1" ${RELAY.script} ${RELAY.socket} guest < /dev/null 2> /dev/null &) ||
  { echo "The sandbox's network did not start, so the command was not run." >&2; exit 126; }
shift; exec "$@"`;

const memfdCreate = koffi.load(null).func('int memfd_create(const char *name, unsigned int flags)');

export interface Command {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

/** The process whose network to join, or the socket for a relay in a network of the command's own. */
type NetworkSource = { holder: number } | { socket: string };

/** One command's call of bubblewrap. It holds descriptors open until `close`. */
export class Bubblewrap {
  private readonly descriptors: number[] = [];

  constructor(
    private readonly spec: SandboxSpec,
    private readonly programs: LinuxPrograms,
  ) {}

  /** The variables go by descriptor, so they are in no argv and reach no program outside. */
  argv({ argv, cwd, env }: Command, network: NetworkSource): string[] {
    const { bash, bwrap, nsenter = '' } = this.programs;
    const options = [...NAMESPACES, '--cap-drop', 'ALL', ...this.mounts(), '--chdir', cwd];
    options.push('--seccomp', this.inMemory(seccompFilter()));
    for (const [name, value] of Object.entries(env)) {
      if (Buffer.byteLength(`${name}=${value}`) >= MAX_VARIABLE_BYTES) {
        throw Object.assign(new Error(`${name} is too long`), { code: 'E2BIG' });
      }
      // A NUL would end the value, and make options of the rest.
      if (`${name}${value}`.includes('\0')) throw new Error(`${name} holds a NUL character`);
      options.push('--setenv', name, value);
    }

    // env would take a program whose path holds "=" for a variable.
    const program = argv[0]?.includes('=') ? ['/bin/sh', '-c', 'exec "$@"', 'sh', ...argv] : argv;
    let inside = ['/usr/bin/env', `--default-signal=${SIGNALS}`, '--', ...program];
    let joining: string[] = [];
    if ('holder' in network) {
      joining = [
        nsenter,
        '--user',
        '--net',
        '--preserve-credentials',
        '--target',
        String(network.holder),
      ];
    } else {
      options.push('--unshare-net', '--ro-bind', builtFile('sandbox/relay.js'), RELAY.script);
      options.push('--ro-bind', network.socket, RELAY.socket);
      inside = [...script(bash, RELAY_SCRIPT), process.execPath, ...inside];
    }
    const sandbox = [bwrap, '--args', this.inMemory(`${options.join('\0')}\0`), '--', ...inside];
    return [
      ...script(bash, LAUNCH_SCRIPT),
      String(process.pid),
      this.descriptors.join(' '),
      ...joining,
      ...sandbox,
    ];
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) closeSync(descriptor);
  }

  private mounts(): string[] {
    const rules: Rules = new Map(this.spec.rules);
    hideHostSockets(rules);
    const paths = [...rules.keys()].sort((left, right) => left.length - right.length);
    const shown = paths.filter((path) => rules.get(path) !== 'hidden');
    if (paths.length > MAX_MOUNTS) throw tooManyMounts();

    const mounts = [['--ro-bind', '/', '/']];
    const closing: string[] = [];
    function cover(folder: string, holdsShown: boolean): void {
      mounts.push(['--perms', holdsShown ? '0755' : '0000', '--tmpfs', folder]);
      closing.push('--remount-ro', folder);
    }
    for (const path of paths) {
      const access = rules.get(path) ?? 'hidden';
      if (access === (path === '/' ? 'read' : accessTo(rules, dirname(path)))) continue;
      if (access !== 'hidden') {
        const pinned = access === 'write' ? foldersToPin(rules, paths, path) : [];
        if (pinned.length > 0)
          for (const folder of [path, ...pinned]) mounts.push(this.bind('read', folder));
        mounts.push(this.bind(access, path));
      } else if (path === '/tmp') {
        // Many programs ignore TMPDIR. What is shown below /tmp gets a closed folder around it.
        mounts.push(this.bind('write', this.spec.scratch, path));
        for (const folder of foldersInTmp(shown, this.spec.scratch)) cover(folder, true);
      } else {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (stats?.isDirectory())
          cover(
            path,
            shown.some((inner) => isWithin(path, inner)),
          );
        else if (stats) mounts.push(['--ro-bind', '/dev/null', path]);
      }
    }
    if (mounts.length > MAX_MOUNTS) throw tooManyMounts();
    return [...mounts.flat(), ...closing, '--dev', '/dev', '--proc', '/proc'];
  }

  /** A running command could swap a path for a link to a secret, so mounts go by descriptor. */
  private bind(access: Access, path: string, place = path): string[] {
    const option = access === 'write' ? '--bind' : '--ro-bind';
    let descriptor: number;
    try {
      descriptor = openSync(path, O_PATH | constants.O_RDONLY);
    } catch (error) {
      if (errorCode(error) === 'ENOENT') throw changed(path);
      throw error;
    }
    this.descriptors.push(descriptor);
    if (readlinkSync(`/proc/self/fd/${descriptor}`) !== path) throw changed(path);
    const stats = fstatSync(descriptor);
    if (stats.isFile() || stats.isDirectory()) return [`${option}-fd`, String(descriptor), place];
    // A socket or a FIFO cannot be opened again.
    closeSync(this.descriptors.pop() ?? descriptor);
    if (accessTo(new Map(this.spec.rules), dirname(path)) === 'write') return [];
    return [option, path, place];
  }

  private inMemory(content: string | Buffer): string {
    const descriptor = memfdCreate('sandbox', MFD_CLOEXEC) as number;
    if (descriptor < 0) throw new Error(`memfd_create failed with error ${koffi.errno()}`);
    this.descriptors.push(descriptor);
    writeFileSync(descriptor, content);
    return String(descriptor);
  }
}

/** These options keep bash from reading any start-up file. */
function script(bash: string, text: string): string[] {
  return [bash, '--norc', '-p', '-c', text, 'sandbox'];
}

/** The folders directly in /tmp that lead to a shown path. Their mount points lie in `scratch`. */
function foldersInTmp(shown: string[], scratch: string): string[] {
  const tops = new Set(shown.flatMap((path) => /^\/tmp\/([^/]+)/.exec(path)?.[1] ?? []));
  for (const name of tops) {
    const point = join(scratch, name);
    if (lstatSync(point, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(point);
  }
  return [...tops].map((name) => `/tmp/${name}`).filter((folder) => !shown.includes(folder));
}

/**
 * The folders above each protected path. A mount point cannot be renamed, even one that a later
 * mount covers, so `.git` cannot be swapped for a copy with other hooks.
 */
function foldersToPin(rules: Rules, paths: string[], root: string): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    if (rules.get(path) === 'write' || !isWithin(root, path) || path === root) continue;
    for (let above = dirname(path); above !== root; above = dirname(above)) folders.add(above);
  }
  return [...folders].sort((left, right) => left.length - right.length);
}

function changed(path: string): Failure {
  return new Failure('changed', `${path} changed while the sandbox was being set up. Try again.`);
}

function tooManyMounts(): Failure {
  return new Failure(
    'too_many_secrets',
    `The workspace has over ${MAX_MOUNTS} paths to protect, so nothing ran. The owner can deny their folder as a whole.`,
  );
}
