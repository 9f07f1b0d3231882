import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import { LRUCache } from 'lru-cache';
import { SECOND } from '../lib/durations.js';
import { anywhere, matchWithContents } from './patterns.js';

/** Autostart paths in the home folder. They are often links into a dotfiles repository. */
export const AUTOSTART_IN_HOME: readonly string[] = [
  '.profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .bashrc.d',
  '.zshrc .zshenv .zprofile .zlogin .zlogout .cshrc .tcshrc .kshrc .login',
  '.xinitrc .xprofile .xsession .xsessionrc .pam_environment',
  '.config/fish .config/nushell .config/autostart .config/autostart-scripts .config/systemd',
  '.config/environment.d .config/plasma-workspace/env .local/share/systemd Library/LaunchAgents',
].flatMap((names) => names.split(' '));

const ELSEWHERE = [
  'Library/LaunchDaemons',
  'Start Menu/Programs/Startup',
  '{PowerShell,WindowsPowerShell}/{,*_}profile.ps1',
  'Microsoft.*_profile.ps1',
];

const hasAutostartName = matchWithContents([
  ...[...AUTOSTART_IN_HOME, ...ELSEWHERE].map(anywhere),
  '{,private/}etc/{profile,profile.d,bash.bashrc,bashrc,zshrc,zprofile,zsh,xdg/autostart,systemd,cron*}',
]);

/** The links' targets are cached, since one change may name thousands of paths. */
const realAutostartPaths = new LRUCache<string, string[]>({
  max: 1,
  ttl: SECOND,
  memoMethod: (home) =>
    AUTOSTART_IN_HOME.map((name) => join(home, name))
      .filter((path) => existsSync(path))
      .map((path) => realpathSync.native(path)),
});

/** Whether the system or a shell runs this file at login. Known names count in any folder. */
export function isAutostartFile(path: string): boolean {
  if (hasAutostartName(path.split(/[\\/]/).filter(Boolean).join('/'))) return true;
  return realAutostartPaths.memo(homedir()).some((real) => (path + sep).startsWith(real + sep));
}
