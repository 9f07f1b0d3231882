import { readdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { installRoot } from '../lib/install.js';
import { expandTilde } from '../os/user-paths.js';
import type { PathGuard } from '../policy/guard.js';
import { entryAt, realPaths, resolved } from './entries.js';
import type { Permissions } from './permissions.js';
import { type Access, accessTo, isWithin, type Rules } from './access.js';

/** Where people and their programs keep data. The rest of the system stays readable. */
const PRIVATE_FOLDERS = [
  '/home /Users /root /mnt /media /Volumes /srv',
  '/tmp /var/tmp /run/user /run/media /run/secrets',
].flatMap((folders) => folders.split(' '));

/** These hold other processes and devices, and no permission opens them. */
const KERNEL_FOLDERS = ['/proc', '/sys', '/dev'];

export interface Places {
  /** The workspace that holds the command. */
  root: string;
  scratch: string;
  /** Gatehouse's state, code and temporary files, which nothing opens. */
  own: string[];
  /** The owner's toolchains and PATH. */
  programs: string[];
  /** The policy's `confinement.read`. */
  read: string[];
  permissions?: Permissions;
}

export interface FolderRules {
  rules: Rules;
  /** The folders that the command can write, and those that it can newly read: all may hold secrets. */
  writable: string[];
  readable: string[];
  /** The paths that the owner allowed by name. These win over whatever is found in the folders. */
  named: Rules;
}

/** What a command may do with whole folders, before anything inside them is looked at. */
export function folderRules(places: Places, guard: PathGuard): FolderRules {
  const { root, scratch, own } = places;
  const rules: Rules = new Map();
  const set = (access: Access, paths: string[]): void => {
    for (const path of paths) rules.set(path, access);
  };
  const workspaces = guard.workspaces.filter((one) => one.path !== '/' && entryAt(one.root));
  const roots = workspaces.map((one) => one.root);
  const closed = [...realPaths([...PRIVATE_FOLDERS, homedir(), tmpdir()]), ...roots];
  const holds = (folder: string, paths: string[]): boolean =>
    paths.some((path) => isWithin(folder, path));
  const isOwn = (path: string): boolean => own.some((folder) => isWithin(folder, path));
  const isOutside = (path: string): boolean => !isWithin(root, path);

  set('hidden', closed.filter(isOutside));
  // The owner's programs, but never a folder so wide that it would reopen a closed one.
  const programs = places.programs.filter((folder) => !holds(folder, closed));
  const opened = [...programs, ...realPaths(places.read.map(expandTilde))];
  set(
    'read',
    opened.filter(isOutside).filter((path) => !isOwn(path)),
  );
  set('write', [root]);

  const result: FolderRules = { rules, writable: [root], readable: [], named: new Map() };
  for (const access of ['read', 'write'] as const) {
    for (const path of allowedPaths(places.permissions?.[access] ?? [], closed)) {
      if (isOwn(path)) continue;
      const isSecret = !guard.permits(path, 'read');
      if (isSecret || access === 'write') result.named.set(path, access);
      const isOpen = accessTo(rules, path) === 'write';
      const isNew = access === 'write' || accessTo(rules, path) === 'hidden' || holds(path, closed);
      if (isSecret || isOpen || !isNew) continue;
      for (const [inner, had] of rules) {
        if (had === 'hidden' && isWithin(path, inner) && guard.permits(inner, 'read')) {
          rules.delete(inner);
        }
      }
      rules.set(path, access);
      if (entryAt(path)?.isDirectory())
        result[access === 'read' ? 'readable' : 'writable'].push(path);
    }
  }

  const home = resolved(homedir()) ?? homedir();
  const wide = result.writable.filter((folder) => isWithin(folder, home));
  const keptReadOnly = [
    ...workspaces.filter(({ access }) => access === 'read').map((one) => one.root),
    ...programs.filter((path) => wide.some((folder) => isWithin(folder, path))),
    ...ownDependencies(),
  ];
  set(
    'read',
    keptReadOnly.filter((path) => accessTo(rules, path) === 'write' && guard.permits(path, 'read')),
  );
  for (const { root: inner, access } of workspaces) {
    if (access === 'write' && !isOutside(inner) && guard.permits(inner, 'read'))
      set('write', [inner]);
  }
  for (const path of ownDependencies()) result.named.delete(path);
  set(
    'hidden',
    own.filter((path) => entryAt(path)),
  );
  set('write', [scratch]);
  return result;
}

/**
 * The allowed paths that still are what the owner saw, and not links put in their place. The root
 * of the disk stands for the system's folders: a private one has to be named.
 */
function allowedPaths(paths: string[], closed: string[]): string[] {
  const isSystem = (path: string): boolean => !closed.includes(path);
  return paths
    .flatMap((path) =>
      path === '/'
        ? readdirSync('/')
            .map((name) => `/${name}`)
            .filter(isSystem)
        : path,
    )
    .filter((path) => resolved(path) === path)
    .filter((path) => !KERNEL_FOLDERS.some((folder) => isWithin(folder, path)));
}

/** What Gatehouse runs from outside its own folder: Node, and the packages installed beside it. */
function ownDependencies(): string[] {
  const beside = basename(dirname(installRoot)) === 'node_modules' ? [dirname(installRoot)] : [];
  return realPaths([process.execPath, join(installRoot, 'node_modules'), ...beside]);
}
