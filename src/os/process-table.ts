import { readdirSync, readFileSync } from 'node:fs';
import { errorCode } from '../lib/failure.js';
import { JOB_MARKER } from './environment.js';
import { run } from './run.js';

/**
 * A live process on Linux or macOS, with what it takes to trace it to a job. systeminformation
 * reports neither sessions nor environments, and is too heavy to load in the job host.
 */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session; on macOS, which does not list sessions, its process group. */
  session: number;
  /** The pid with the start time, which tells the process from a later one with the same pid. */
  identity: string;
  /** The value of `JOB_MARKER` in the process's environment. */
  marker?: string;
  isSuspended: boolean;
}

const MARKER_ENTRY = new RegExp(`(?:^|[\\0 ])${JOB_MARKER}=([\\w@-]+)`);
const PS_LINE = /^ *(\d+) +(\d+) +(\d+) +([^Z ]\S*) +(\S+ +\S+ +\d+ +[\d:]+ +\d+) (.*)$/gm;

export async function listProcesses(): Promise<ProcessEntry[]> {
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    return pids.flatMap((pid) => readFromProc(pid) ?? []);
  }
  const columns = 'pid=,ppid=,pgid=,stat=,lstart=,command=';
  const { status, ending, stdout } = await run('/bin/ps', ['-axEww', '-o', columns], {
    env: { LC_ALL: 'C' },
  });
  if (status !== 'ok') throw new Error(`ps ${ending}`);
  return parsePs(stdout);
}

export function parsePs(listing: string): ProcessEntry[] {
  return [...listing.matchAll(PS_LINE)].map(([, pid, parent, group, state, started, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    session: Number(group),
    identity: `${pid} ${started}`,
    marker: MARKER_ENTRY.exec(command ?? '')?.[1],
    isSuspended: state?.startsWith('T') === true,
  }));
}

export function isAlive(pid: number): boolean {
  // Only /proc tells a zombie from a live process.
  if (process.platform === 'linux') return readFromProc(String(pid)) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Linux only. Undefined if there is no such live process. */
export function readFromProc(pid: string): ProcessEntry | undefined {
  const stat = readProcFile(pid, 'stat');
  // The program's name comes before these fields, and may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state, parent, , session] = fields;
  const [threads, , started] = fields.slice(17);
  // A zombie holds its ports until its last thread has gone.
  if (!state || (state === 'Z' && threads === '1')) return undefined;
  return {
    pid: Number(pid),
    parent: Number(parent),
    session: Number(session),
    identity: `${pid} ${started}`,
    marker: MARKER_ENTRY.exec(readProcFile(pid, 'environ'))?.[1],
    isSuspended: state === 'T',
  };
}

/** Empty if the process has just ended, or belongs to another account. */
function readProcFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}
