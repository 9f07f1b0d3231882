import { win32 as paths } from 'node:path';
import { Failure } from '../../lib/failure.js';
import type { Display, Layer, Screen, WindowSystem } from '../driver.js';
import type { Rect } from '../geometry.js';
import { powerShell, runProgram } from '../programs.js';
import { loadWin32, type Win32 } from './user32.js';

const PER_MONITOR_AWARE_V2 = -4;
const GW_HWNDNEXT = 2;
const GWL_EXSTYLE = -20;
const WS_EX_TOOLWINDOW = 0x80;
/** WS_EX_LAYERED with WS_EX_TRANSPARENT. */
const CLICK_THROUGH = 0x80020;
const DWMWA_EXTENDED_FRAME_BOUNDS = 9;
const DWMWA_CLOAKED = 14;
const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const DESKTOP_READOBJECTS = 1;
const MONITOR_INFO_BYTES = 40;
const MAX_CHARACTERS = 1024;

const IS_PASSWORD = `Add-Type -AssemblyName UIAutomationClient
[Windows.Automation.AutomationElement]::FocusedElement.Current.IsPassword`;

export function windowsSystem(api: Win32 = loadWin32()): WindowSystem {
  // The accessibility library counts in physical pixels, so this must too.
  api.SetProcessDpiAwarenessContext(PER_MONITOR_AWARE_V2);
  return {
    look: async () => look(api),
    isFocusSecure: async () => (await runProgram(powerShell(IS_PASSWORD)))?.trim() !== 'False',
  };
}

function look(api: Win32): Screen {
  const session = Buffer.alloc(4);
  if (api.ProcessIdToSessionId(process.pid, session) && session.readUInt32LE() === 0) {
    throw new Failure(
      'no_display',
      'Gatehouse runs in session 0, which has no desktop. The owner can start it at sign-in with "gatehouse service install".',
    );
  }
  const layers = readLayers(api);
  // The lock screen is an app at first, and then a desktop that cannot be opened.
  const desktop = api.OpenInputDesktop(0, 0, DESKTOP_READOBJECTS);
  if (desktop) api.CloseDesktop(desktop);
  return {
    locked: !desktop || layers.some(({ active, names }) => active && names.includes('LockApp')),
    permissions: [{ name: 'accessibility' }, { name: 'screen' }, { name: 'input' }],
    displays: readDisplays(api),
    layers,
  };
}

function readLayers(api: Win32): Layer[] {
  // A set, because the order may change during the walk and lead back to an earlier window.
  const windows = new Set<number>();
  let next = api.GetTopWindow(0);
  while (next && !windows.has(next)) {
    windows.add(next);
    next = api.GetWindow(next, GW_HWNDNEXT);
  }
  return [...windows].filter((window) => isDrawn(api, window)).map((one) => describe(api, one));
}

function isDrawn(api: Win32, window: number): boolean {
  if (!api.IsWindowVisible(window)) return false;
  const cloaked = Buffer.alloc(4);
  api.DwmGetWindowAttribute(window, DWMWA_CLOAKED, cloaked, cloaked.length);
  const style = api.GetWindowLongW(window, GWL_EXSTYLE);
  return cloaked.readUInt32LE() === 0 && (style & CLICK_THROUGH) !== CLICK_THROUGH;
}

function describe(api: Win32, window: number): Layer {
  const rect = Buffer.alloc(16);
  if (api.DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, rect, rect.length) !== 0)
    api.GetWindowRect(window, rect);
  const owner = Buffer.alloc(4);
  api.GetWindowThreadProcessId(window, owner);
  const pid = owner.readUInt32LE();
  const title = readText((text) => api.InternalGetWindowText(window, text, MAX_CHARACTERS));
  const className = readText((text) => api.GetClassNameW(window, text, MAX_CHARACTERS));
  const program = programName(api, pid);
  const isTool = (api.GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_TOOLWINDOW) !== 0;
  return {
    id: String(window),
    pid,
    // One process frames every Store app, which only its title then tells apart.
    names: [program === 'ApplicationFrameHost' ? title : program, className].filter(Boolean),
    title,
    bounds: rectAt(rect, 0),
    kind: title && !isTool ? 'window' : 'overlay',
    state: api.IsIconic(window) ? 'minimized' : 'shown',
    active: window === api.GetForegroundWindow(),
  };
}

function programName(api: Win32, pid: number): string {
  const handle = api.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid);
  if (!handle) return '';
  const size = Buffer.alloc(4);
  size.writeUInt32LE(MAX_CHARACTERS);
  const path = readText((text) => api.QueryFullProcessImageNameW(handle, 0, text, size));
  api.CloseHandle(handle);
  return paths.parse(path).name;
}

function readDisplays(api: Win32): Display[] {
  const monitors: number[] = [];
  api.EnumDisplayMonitors(0, 0, (monitor) => monitors.push(monitor), 0);
  return monitors.map((monitor) => {
    const info = Buffer.alloc(MONITOR_INFO_BYTES);
    info.writeUInt32LE(MONITOR_INFO_BYTES);
    api.GetMonitorInfoW(monitor, info);
    const dpi = Buffer.alloc(4);
    api.GetDpiForMonitor(monitor, 0, dpi, Buffer.alloc(4));
    return { ...rectAt(info, 4), scale: dpi.readUInt32LE() / 96, workArea: rectAt(info, 20) };
  });
}

function readText(fill: (text: Buffer) => unknown): string {
  const text = Buffer.alloc(MAX_CHARACTERS * 2);
  fill(text);
  return text.toString('utf16le').split('\0', 1).join('');
}

function rectAt(data: Buffer, offset: number): Rect {
  const x = data.readInt32LE(offset);
  const y = data.readInt32LE(offset + 4);
  return {
    x,
    y,
    width: data.readInt32LE(offset + 8) - x,
    height: data.readInt32LE(offset + 12) - y,
  };
}
