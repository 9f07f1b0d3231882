import { readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { Failure } from '../../lib/failure.js';
import type { Layer, Permission, Screen, WindowSystem } from '../driver.js';
import { runProgram } from '../programs.js';
import { XConnection } from './x11-connection.js';
import { readDisplays, readLayers } from './x11-screen.js';

const WAYLAND_REMEDY = 'Use the tree and the actions of elements, or sign in to an X11 session.';
const WAYLAND_PERMISSIONS: Permission[] = [
  { name: 'accessibility' },
  {
    name: 'screen',
    problem: `Wayland does not tell where windows are, so denied apps could not be kept out of a screenshot. ${WAYLAND_REMEDY}`,
  },
  {
    name: 'input',
    problem: `Wayland does not tell which window would get keys and clicks. ${WAYLAND_REMEDY}`,
  },
];
/** Lockers that do not report to logind. */
const LOCKERS = /^(i3lock|slock|xscreensaver|xsecurelock|xlock)/i;

/** `readScale` gives the factor by which the accessibility library divides X11's pixels. */
export function linuxSystem(readScale: () => Promise<number>): WindowSystem {
  let connection: XConnection | undefined;
  let scale: number | undefined;

  async function look(): Promise<Screen> {
    if (process.env.WAYLAND_DISPLAY) {
      const permissions = structuredClone(WAYLAND_PERMISSIONS);
      return { locked: await isSessionLocked(), permissions, displays: [], layers: [] };
    }
    if (!process.env.DISPLAY) throw noDisplay('DISPLAY is not set');
    connection ??= await XConnection.open().catch(() => {
      throw noDisplay(`display ${process.env.DISPLAY} does not answer`);
    });
    scale ??= await readScale();
    const [layers, displays, isLocked] = await Promise.all([
      readLayers(connection, scale),
      readDisplays(connection, scale),
      isSessionLocked(),
    ]);
    for (const layer of layers) layer.names.push(...programNames(layer.pid));
    return {
      locked: isLocked || layers.some(isLocker),
      permissions: [{ name: 'accessibility' }, { name: 'screen' }, { name: 'input' }],
      displays,
      layers,
    };
  }

  return { look, activate: async (layerId) => connection?.activate(Number(layerId)) };
}

/** The file that a process runs, where the system tells. */
export function programNames(pid: number): string[] {
  try {
    return [basename(readlinkSync(`/proc/${pid}/exe`)).replace(/ \(deleted\)$/, '')];
  } catch {
    return [];
  }
}

function isLocker({ kind, names }: Layer): boolean {
  return kind === 'overlay' && names.some((name) => LOCKERS.test(name));
}

async function isSessionLocked(): Promise<boolean> {
  const args = ['show-session', 'auto', '--property=LockedHint'];
  // Not every system has logind.
  const answer = await runProgram({ program: 'loginctl', args }).catch(() => undefined);
  return answer?.trim() === 'LockedHint=yes';
}

function noDisplay(cause: string): Failure {
  return new Failure(
    'no_display',
    `There is no desktop to use: ${cause}. The owner can sign in to a desktop and start Gatehouse from inside it.`,
  );
}
