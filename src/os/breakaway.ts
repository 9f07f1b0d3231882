import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findShell, type Invocation, shellInvocation } from './shells.js';

/** This file exists in the home folder while Task Scheduler is set to start Gatehouse. */
export const SCHEDULED_TASK_FILE = 'service-task.xml';

const CGROUP_FILE = '/proc/self/cgroup';
const DETACHED_PROCESS = 0x8;
const CREATE_BREAKAWAY_FROM_JOB = 0x1000000;

/** A child of WMI's service is in none of our Job Objects, even one that forbids breaking away. */
const CREATE_THROUGH_WMI = `
$flags = [uint32]${DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB}
$startup = New-CimInstance -ClassName Win32_ProcessStartup -ClientOnly -Property @{ CreateFlags = $flags }
$given = @{ CommandLine = $env:GATEHOUSE_PROGRAM; CurrentDirectory = $PWD.Path; ProcessStartupInformation = $startup }
exit (Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments $given -ErrorAction Stop).ReturnValue`;

/** The service managers that may end every process of a service, detached or not. */
export type ServiceManager = 'systemd' | 'task-scheduler';

export function findServiceManager(homeRoot: string): ServiceManager | undefined {
  if (process.platform === 'win32') {
    return existsSync(join(homeRoot, SCHEDULED_TASK_FILE)) ? 'task-scheduler' : undefined;
  }
  const cgroup = existsSync(CGROUP_FILE) ? readFileSync(CGROUP_FILE, 'utf8') : '';
  return /\.service$/m.test(cgroup) ? 'systemd' : undefined;
}

/** A command that starts the program outside the service. It may exit with 0 as soon as it has. */
export function outsideService(manager: ServiceManager, argv: string[]): Invocation {
  if (manager === 'systemd') {
    return { argv: ['systemd-run', '--user', '--scope', '--collect', '--quiet', ...argv], env: {} };
  }
  // A Windows path holds no quote, but a backslash at its end would escape the closing one.
  const line = argv.map((word) => `"${word.replace(/\\+$/, '$&$&')}"`).join(' ');
  const shell = shellInvocation(findShell(undefined, 'win32'), CREATE_THROUGH_WMI, false);
  return { argv: shell.argv, env: { ...shell.env, GATEHOUSE_PROGRAM: line } };
}
