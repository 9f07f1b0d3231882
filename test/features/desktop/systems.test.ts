import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Element } from '@crowecawcaw/xa11y';
import { execa } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { AppRules } from '../../../src/desktop/app-rules.js';
import { clipboardCommands } from '../../../src/features/desktop/clipboard.js';
import { Elements } from '../../../src/desktop/host/elements.js';
import { macSystem } from '../../../src/desktop/host/macos.js';
import type { Win32 } from '../../../src/desktop/host/user32.js';
import { windowsSystem } from '../../../src/desktop/host/windows.js';
import { findInstalledApp } from '../../../src/features/desktop/installed-apps.js';
import { openCommand } from '../../../src/features/desktop/opening.js';
import { Scene } from '../../../src/desktop/scene.js';
import { temporaryFolder } from '../../support/cleanup.js';
import { writeProgram } from '../../support/desktop.js';
import { lacks, programPath } from '../../support/needs.js';

afterEach(() => vi.unstubAllEnvs());

function standIn(program: string, output: object) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'output'), JSON.stringify(output));
  writeProgram(folder, program, `cat ${folder}/output`);
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
}

describe.skipIf(process.platform === 'win32')('macOS, against a stand-in for osascript', () => {
  const screen = (x: number, y: number, width: number, height: number, scale: number) => {
    const frame = { origin: { x, y }, size: { width, height } };
    return { frame, visibleFrame: frame, scale };
  };
  const window = (name: string, level: number, pid: number) => ({
    kCGWindowNumber: pid,
    kCGWindowOwnerPID: pid,
    kCGWindowOwnerName: name,
    kCGWindowLayer: level,
    kCGWindowAlpha: 1,
    kCGWindowIsOnscreen: true,
    kCGWindowBounds: { X: 0, Y: 0, Width: 90, Height: 90 },
  });
  const shown = [window('Dock', 20, 1), window('TextEdit', 0, 2), window('Terminal', 0, 3)];
  const report = {
    session: { kCGSSessionOnConsoleKey: true },
    accessibility: true,
    recording: false,
    frontPid: 2,
    screens: [screen(0, 0, 1440, 900, 2), screen(-1920, 0, 1920, 1080, 1)],
    shown,
    all: shown,
  };

  test('displays are turned the right way up, and the Dock covers nothing', async () => {
    standIn('osascript', report);
    const { displays, layers, locked } = await macSystem().look();
    expect(displays).toMatchObject([
      { x: 0, y: 0, scale: 2 },
      { x: -1920, y: -180, scale: 1 },
    ]);
    expect(layers).toMatchObject([{ names: ['TextEdit'], active: true }, { active: false }]);
    expect(locked).toBe(false);
  });

  test('a missing screen permission names the program and the place', async () => {
    standIn('osascript', report);
    const survey = { ...(await macSystem().look()), windows: [], unresponsivePids: [] };
    const scene = new Scene(survey, new AppRules({ allow: [], deny: [] }));
    expect(() => scene.requirePermission('screen')).toThrow(
      `Audio Recording, the owner can allow ${process.execPath}`,
    );
    expect(scene.lacks('accessibility')).toBeUndefined();
  });

  test('a locked or absent session is noticed', async () => {
    standIn('osascript', { ...report, session: { CGSSessionScreenIsLocked: true } });
    expect((await macSystem().look()).locked).toBe(true);
    standIn('osascript', { ...report, session: undefined });
    await expect(macSystem().look()).rejects.toThrow('not over SSH');
  });
});

describe('Windows, against a stand-in for its API', () => {
  const numbers = (buffer: Buffer, values: number[], offset = 0) =>
    values.reduce((at, value) => buffer.writeInt32LE(value, at), offset);
  const windows = [
    { title: 'Overlay', program: 'C:\\x\\overlay.exe', style: 0x80020 },
    { title: 'Other desktop', program: 'C:\\x\\mail.exe', cloaked: 2 },
    { title: 'né.txt - Notepad', program: 'C:\\Windows\\Notepad.exe' },
    { title: 'Settings', program: 'C:\\Windows\\ApplicationFrameHost.exe' },
  ];
  const api: Win32 = {
    SetProcessDpiAwarenessContext: () => 1,
    GetTopWindow: () => 1,
    GetWindow: (window) => (window < windows.length ? window + 1 : 0),
    GetForegroundWindow: () => 3,
    IsWindowVisible: () => 1,
    IsIconic: (window) => Number(window === 4),
    GetWindowLongW: (window) => windows[window - 1].style ?? 0,
    InternalGetWindowText: (window, text) => text.write(windows[window - 1].title, 'utf16le'),
    GetClassNameW: (_window, text) => text.write('Frame', 'utf16le'),
    GetWindowThreadProcessId: (window, pid) => numbers(pid, [window]),
    DwmGetWindowAttribute(window, attribute, value) {
      numbers(
        value,
        attribute === 14 ? [windows[window - 1].cloaked ?? 0] : [-900, -50, -100, 550],
      );
      return 0;
    },
    GetWindowRect: () => 0,
    OpenProcess: (_access, _inherit, pid) => pid,
    QueryFullProcessImageNameW: (pid, _flags, text) =>
      text.write(windows[pid - 1].program, 'utf16le'),
    CloseHandle: () => 1,
    OpenInputDesktop: () => 7,
    CloseDesktop: () => 1,
    ProcessIdToSessionId: (_pid, session) => numbers(session, [1]),
    EnumDisplayMonitors: (_context, _clip, each) => each(1),
    GetMonitorInfoW: (_monitor, info) =>
      numbers(info, [-3840, -600, 0, 1560, -3840, -600, 0, 1500], 4),
    GetDpiForMonitor: (_monitor, _type, x) => numbers(x, [144]),
  };

  test('windows and displays are read, without those that are not drawn', async () => {
    const { layers, displays, locked } = await windowsSystem(api).look();
    expect(layers).toMatchObject([
      {
        names: ['Notepad', 'Frame'],
        title: 'né.txt - Notepad',
        active: true,
        bounds: { x: -900, width: 800 },
      },
      { names: ['Settings', 'Frame'], state: 'minimized' },
    ]);
    expect(displays).toMatchObject([
      { x: -3840, height: 2160, scale: 1.5, workArea: { height: 2100 } },
    ]);
    expect(locked).toBe(false);
  });

  test('the secure desktop and session 0 are noticed', async () => {
    expect((await windowsSystem({ ...api, OpenInputDesktop: () => 0 }).look()).locked).toBe(true);
    await expect(windowsSystem({ ...api, ProcessIdToSessionId: () => 1 }).look()).rejects.toThrow(
      'session 0',
    );
  });

  test.skipIf(lacks('pwsh'))('the PowerShell scripts parse, and hold no path', async () => {
    standIn('powershell.exe', [{ Name: 'Notepad', AppID: '{1AC14E77}\\notepad.exe' }]);
    const path = "C:\\it's $(here).txt";
    const commands = [
      ...Object.values(clipboardCommands('win32', false)),
      openCommand('win32', 'open', path),
      openCommand('win32', 'reveal', path),
      (await findInstalledApp('notepad.exe', 'win32')).start(path),
    ];
    const scripts = commands.map(({ args }) =>
      Buffer.from(args.at(-1), 'base64').toString('utf16le'),
    );
    expect(scripts.join()).not.toContain('here');
    const check = '[void][scriptblock]::Create($env:SCRIPTS)';
    const result = await execa(programPath('pwsh'), ['-NoProfile', '-Command', check], {
      env: { SCRIPTS: scripts.join('\n'), POWERSHELL_TELEMETRY_OPTOUT: '1' },
    });
    expect(result.stderr).toBe('');
  });
});

test('a launcher entry saved with a BOM and CRLF is found, and one for a terminal is known as such', async () => {
  const data = temporaryFolder();
  mkdirSync(join(data, 'applications'));
  const entry = [
    '\ufeff[Desktop Entry]',
    'Type=Application',
    'Name=Top',
    'Exec="/opt/my apps/htop" %U',
    'Terminal=true',
  ];
  writeFileSync(join(data, 'applications', 'x.desktop'), entry.join('\r\n'));
  vi.stubEnv('XDG_DATA_HOME', data);
  vi.stubEnv('XDG_DATA_DIRS', data);
  expect((await findInstalledApp('TOP', 'linux')).names).toEqual(['Top', 'x', 'htop', 'terminal']);
});

test('past 3,000 elements a tree is cut in its deepest list, and says so', async () => {
  const element = (role: string, children: Element[] = []) =>
    ({
      role,
      visible: true,
      raw: {},
      actions: [],
      children: async () => children,
    }) as unknown as Element;
  const read = (rows: number) => {
    const list = element(
      'list',
      Array.from({ length: rows }, () => element('list_item')),
    );
    return new Elements().read(element('window', [list, element('button')]), []);
  };
  expect((await read(2998)).complete).toBe(true);
  expect(await read(2999)).toMatchObject({
    complete: false,
    nodes: [{ role: 'list' }, { role: 'button' }],
  });
});
