import { mkdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { upwardFrom } from '../git/folders.js';
import { AUTOSTART_IN_HOME } from '../policy/autostart-files.js';
import { realPath } from '../policy/real-path.js';
import { entryAt, realPaths, setAside } from './entries.js';

/** Toolchains that install themselves in the home folder, and keep no credentials there. */
const TOOLCHAINS = [
  '.nvm .volta .fnm .nodenv .bun .deno/bin .pyenv .rbenv .rvm .goenv .jenv .sdkman .asdf .proto',
  '.rustup .cargo/bin .cargo/env .ghcup .opam go/bin miniconda3 miniforge3 anaconda3',
  '.tool-versions .asdfrc .nvmrc .node-version .python-version .ruby-version',
  '.local/bin .local/lib .local/pipx .local/share/fnm .local/share/mise .local/share/pipx',
  '.local/share/pnpm .local/share/uv/python .local/share/uv/tools Library/pnpm /home/linuxbrew',
  // The PATH leads to fnm's Node through a link in one of these.
  '.local/state/fnm_multishells Library/Caches/fnm_multishells',
].flatMap((folders) => folders.split(' '));

/** Where the owner has moved a toolchain to. */
const TOOLCHAIN_VARIABLES = ['NVM_DIR', 'PYENV_ROOT', 'RUSTUP_HOME', 'JAVA_HOME', 'GOROOT'];

/** The real paths of the owner's toolchains. */
export function toolchains(): string[] {
  const { env } = process;
  const moved = TOOLCHAIN_VARIABLES.map((name) => env[name] ?? '').filter(isAbsolute);
  return realPaths([
    ...TOOLCHAINS.map((folder) => resolve(homedir(), folder)),
    join(homedir(), 'Library', 'Application Support', 'fnm'),
    join(dirname(process.execPath), '..', 'lib', 'node_modules'),
    ...(env.XDG_RUNTIME_DIR ? [join(env.XDG_RUNTIME_DIR, 'fnm_multishells')] : []),
    ...moved,
    ...realPaths([join(homedir(), '.config', 'mise', 'config.toml')]).filter(namesOnlyTools),
  ]);
}

/** mise keeps the default versions in a file that may also set variables, such as tokens. */
function namesOnlyTools(file: string): boolean {
  try {
    return !/\b(env|vars)\b|token/i.test(readFileSync(file, 'utf8'));
  } catch {
    return false;
  }
}

/** Startup folders that mean the same empty as absent, and so can be made in order to be protected. */
const STARTUP_FOLDERS = [
  '.ssh',
  '.config/git',
  ...(process.platform === 'darwin'
    ? ['Library/LaunchAgents']
    : ['.config/autostart', '.config/systemd', '.config/environment.d', '.local/share/systemd']),
];

/** The startup files that no mount can protect, by path: a link's target, or null for an absent one. */
export type StartupState = Record<string, string | null>;

/**
 * Finds what the system, a shell or git acts on unasked, among the paths that a command can write.
 * An empty file is no stand-in for an absent one: a `.bash_profile` would switch `.profile` off.
 */
export function protectStartup(isWritable: (path: string) => boolean): {
  readOnly: string[];
  state: StartupState;
} {
  const readOnly: string[] = [];
  const state: StartupState = {};
  const home = realPath(homedir());
  for (const name of new Set([...AUTOSTART_IN_HOME, ...STARTUP_FOLDERS, '.gitconfig'])) {
    if (!isWritable(join(home, name)) && !entryAt(join(home, name))) continue;
    const path = join(realPath(dirname(join(home, name))), basename(name));
    const real = realPath(path);
    if (isWritable(path) && !entryAt(path) && STARTUP_FOLDERS.includes(name)) {
      mkdirSync(path, { recursive: true, mode: 0o700 });
    }
    if (path !== real && isWritable(path)) state[path] = readlinkSync(path);
    if (isWritable(real) && entryAt(real)) readOnly.push(real);
    else if (isWritable(real)) state[real] = null;
  }
  return { readOnly, state };
}

/** Sets aside the startup files that have appeared, and puts links back. Gives the new paths. */
export function restoreStartup(state: StartupState): string[] {
  return Object.entries(state).flatMap(([path, target]) => {
    const isLink = (one: string): boolean => entryAt(one)?.isSymbolicLink() === true;
    if (target !== null && isLink(path) && readlinkSync(path) === target) return [];
    // A link in place of a folder above is what was planted. What it leads to is left alone.
    const aside = entryAt(path) ? [setAside(upwardFrom(path).findLast(isLink) ?? path)] : [];
    if (target !== null && !entryAt(path)) symlinkSync(target, path);
    return aside;
  });
}
