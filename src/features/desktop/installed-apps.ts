import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { Failure } from '../../lib/failure.js';
import { didYouMean, readTextFile } from '../../lib/text.js';
import { plainName } from '../../desktop/app-rules.js';
import { quote } from '../../desktop/outline.js';
import { type Command, powerShell, runProgram } from '../../desktop/programs.js';

export interface InstalledApp {
  names: string[];
  /** The command that starts the app, with a file to open if one is given. */
  start(file?: string): Command;
}

const MAC_FOLDERS = [
  '/Applications',
  '/Applications/Utilities',
  '/System/Applications',
  '/System/Applications/Utilities',
];
const START_MENU = 'ConvertTo-Json @(Get-StartApps | Select-Object Name, AppID)';

/** Only what the system's own launcher offers: running any program would be a shell. */
export async function findInstalledApp(
  name: string,
  platform: NodeJS.Platform,
): Promise<InstalledApp> {
  const apps = await listApps(platform);
  const wanted = plainName(name);
  const app =
    apps.find(({ names }) => plainName(names[0] ?? '') === wanted) ??
    apps.find(({ names }) => names.map(plainName).includes(wanted));
  if (app) return app;
  const suggestion = didYouMean(
    name,
    apps.flatMap(({ names }) => names.slice(0, 1)),
  );
  throw new Failure(
    'not_found',
    `No installed app is named ${quote(name)}. Use its name in the app menu.${suggestion}`,
  );
}

function listApps(platform: NodeJS.Platform): Promise<InstalledApp[]> {
  if (platform === 'win32') return startMenuApps();
  return platform === 'darwin' ? macApps() : desktopEntries();
}

async function startMenuApps(): Promise<InstalledApp[]> {
  const listed = (await runProgram(powerShell(START_MENU))) ?? '[]';
  const apps = JSON.parse(listed) as { Name: string; AppID: string }[];
  // The Start menu also holds scripts and documents.
  const programs = apps.filter(({ AppID }) => !AppID.includes('\\') || /\.exe$/i.test(AppID));
  return programs.map(({ Name, AppID }) => ({
    names: [Name, AppID.split('\\').at(-1) ?? AppID],
    start: (file) =>
      powerShell(`Start-Process $env:APP${file ? ' -ArgumentList $env:FILE' : ''}`, {
        env: { APP: `shell:AppsFolder\\${AppID}`, FILE: `"${file ?? ''}"` },
        leavesProcess: true,
      }),
  }));
}

async function macApps(): Promise<InstalledApp[]> {
  const bundles = await filesIn([join(homedir(), 'Applications'), ...MAC_FOLDERS], '.app');
  return bundles.map((bundle) => ({
    names: [basename(bundle, '.app')],
    start: (file) => ({ program: 'open', args: ['-a', bundle, ...(file ? [file] : [])] }),
  }));
}

async function desktopEntries(): Promise<InstalledApp[]> {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  const roots = [
    XDG_DATA_HOME || join(homedir(), '.local/share'),
    ...(XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':'),
  ];
  const files = await filesIn(
    roots.map((root) => join(root, 'applications')),
    '.desktop',
  );
  return files.flatMap((file) => {
    try {
      return desktopEntry(file);
    } catch {
      // Removed apps leave dead links behind.
      return [];
    }
  });
}

function desktopEntry(path: string): InstalledApp[] {
  const [main = ''] = readTextFile(path).split(/^\[Desktop Action/m);
  const field = (key: string): string =>
    new RegExp(`^${key} *=(.*)$`, 'm').exec(main)?.[1]?.trim() ?? '';
  if (
    field('Type') !== 'Application' ||
    field('Hidden') === 'true' ||
    field('NoDisplay') === 'true'
  )
    return [];
  const program = basename(/^"([^"]*)"|^\S*/.exec(field('Exec'))?.findLast(Boolean) ?? '');
  const names = [field('Name'), basename(path, '.desktop'), program];
  if (field('Terminal') === 'true' || field('Categories').includes('TerminalEmulator'))
    names.push('terminal');
  const start = (file?: string): Command => ({
    program: 'gio',
    args: ['launch', path, ...(file ? [file] : [])],
    // Chromium, Electron and Qt offer a tree only when asked to.
    env: { ACCESSIBILITY_ENABLED: '1', QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1' },
    leavesProcess: true,
  });
  return [{ names: names.filter(Boolean), start }];
}

async function filesIn(folders: string[], extension: string): Promise<string[]> {
  const lists = folders.map(async (folder) => {
    const names = await readdir(folder).catch(() => []);
    return names.filter((name) => name.endsWith(extension)).map((name) => join(folder, name));
  });
  return (await Promise.all(lists)).flat();
}
