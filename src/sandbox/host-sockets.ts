import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { accessTo, type Rules } from './access.js';

/** Where services keep their sockets, beside the home and temporary folders. */
const SERVICE_FOLDERS = ['/run', '/var/run', '/var/lib', '/var/spool', '/var/snap'];
/** The parts of those that hold installed software, and no socket. */
const SOFTWARE = [
  '/run/current-system /run/opengl-driver /var/lib/alternatives /var/lib/ca-certificates',
  '/var/lib/dpkg /var/lib/gems /var/lib/pacman /var/lib/rpm /var/lib/texmf',
].flatMap((folders) => folders.split(' '));
const BOUND_PATH = /^\w+: (?:\w+ ){5} *\d+ (\/.*)$/gm;

/**
 * Hides the Unix sockets of programs outside the sandbox, to which a read-only mount would still
 * let a command connect. Forbidding such sockets altogether would break tsx, Chromium and Python's
 * multiprocessing, which talk to their own.
 */
export function hideHostSockets(rules: Rules): void {
  const isFolder = (path: string): boolean =>
    lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true && !rules.has(path);
  for (const folder of SERVICE_FOLDERS.filter(isFolder)) rules.set(folder, 'hidden');
  for (const folder of SOFTWARE.filter(isFolder)) rules.set(folder, 'read');

  const bound = readFileSync('/proc/net/unix', 'utf8').matchAll(BOUND_PATH);
  for (const name of new Set([...bound].map(([, path = '']) => path))) {
    const path = socketAt(name);
    // A rule for the socket itself is the owner's permission to use it.
    if (path && !rules.has(path) && accessTo(rules, path) !== 'hidden') rules.set(path, 'hidden');
  }
}

function socketAt(name: string): string | undefined {
  try {
    return lstatSync(name, { throwIfNoEntry: false })?.isSocket()
      ? realpathSync.native(name)
      : undefined;
  } catch {
    // What the owner's account cannot reach, a command cannot either.
    return undefined;
  }
}
