import { createRequire } from 'node:module';
import type Koffi from 'koffi';

/** Handles travel as integers, and results come back in buffers. */
type Handle = number;

export interface Win32 {
  SetProcessDpiAwarenessContext(context: Handle): number;
  GetTopWindow(parent: Handle): Handle;
  GetWindow(window: Handle, relation: number): Handle;
  GetForegroundWindow(): Handle;
  IsWindowVisible(window: Handle): number;
  IsIconic(window: Handle): number;
  GetWindowLongW(window: Handle, index: number): number;
  InternalGetWindowText(window: Handle, text: Buffer, characters: number): number;
  GetClassNameW(window: Handle, text: Buffer, characters: number): number;
  GetWindowThreadProcessId(window: Handle, pid: Buffer): number;
  DwmGetWindowAttribute(window: Handle, attribute: number, value: Buffer, bytes: number): number;
  GetWindowRect(window: Handle, rect: Buffer): number;
  OpenProcess(access: number, inherit: number, pid: number): Handle;
  QueryFullProcessImageNameW(process: Handle, flags: number, text: Buffer, size: Buffer): number;
  CloseHandle(handle: Handle): number;
  OpenInputDesktop(flags: number, inherit: number, access: number): Handle;
  CloseDesktop(desktop: Handle): number;
  ProcessIdToSessionId(pid: number, session: Buffer): number;
  EnumDisplayMonitors(context: 0, clip: 0, each: (monitor: Handle) => number, data: 0): number;
  GetMonitorInfoW(monitor: Handle, info: Buffer): number;
  GetDpiForMonitor(monitor: Handle, type: number, x: Buffer, y: Buffer): number;
}

const PROTOTYPES: Record<string, string[]> = {
  'user32.dll': [
    'int SetProcessDpiAwarenessContext(intptr_t)',
    'intptr_t GetTopWindow(intptr_t)',
    'intptr_t GetWindow(intptr_t, uint32_t)',
    'intptr_t GetForegroundWindow()',
    'int IsWindowVisible(intptr_t)',
    'int IsIconic(intptr_t)',
    'int32_t GetWindowLongW(intptr_t, int)',
    'int InternalGetWindowText(intptr_t, void *, int)',
    'int GetClassNameW(intptr_t, void *, int)',
    'uint32_t GetWindowThreadProcessId(intptr_t, void *)',
    'int GetWindowRect(intptr_t, void *)',
    'intptr_t OpenInputDesktop(uint32_t, int, uint32_t)',
    'int CloseDesktop(intptr_t)',
    'int EnumDisplayMonitors(intptr_t, intptr_t, EachMonitor *, intptr_t)',
    'int GetMonitorInfoW(intptr_t, void *)',
  ],
  'kernel32.dll': [
    'intptr_t OpenProcess(uint32_t, int, uint32_t)',
    'int QueryFullProcessImageNameW(intptr_t, uint32_t, void *, void *)',
    'int CloseHandle(intptr_t)',
    'int ProcessIdToSessionId(uint32_t, void *)',
  ],
  'dwmapi.dll': ['int32_t DwmGetWindowAttribute(intptr_t, uint32_t, void *, uint32_t)'],
  'shcore.dll': ['int32_t GetDpiForMonitor(intptr_t, int, void *, void *)'],
};

export function loadWin32(): Win32 {
  const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi;
  koffi.proto('int EachMonitor(intptr_t, intptr_t, intptr_t, intptr_t)');
  const functions = Object.entries(PROTOTYPES).flatMap(([file, prototypes]) => {
    const library = koffi.load(file);
    return prototypes.map((prototype) => [/(\w+)\(/.exec(prototype)?.[1], library.func(prototype)]);
  });
  return Object.fromEntries(functions) as Win32;
}
