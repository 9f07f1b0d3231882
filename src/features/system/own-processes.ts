import { builtFile } from '../../lib/install.js';
import { commandLine, type ProcessInfo } from './query.js';

/** Any tunnel program is protected, whoever started it, because it may be carrying this call. */
const TUNNEL_PROGRAM = /^(cloudflared|tunnel-client)(\.exe)?$/i;

/** Gatehouse's own processes and their parents. The commands of a job are not among them. */
export function ownProcesses(processes: ProcessInfo[], hostPids: number[]): Set<number> {
  const scripts = builtFile('');
  const own = new Set([process.pid, process.ppid, ...hostPids]);
  const parentOf = new Map(processes.map(({ pid, parentPid }) => [pid, parentPid]));
  for (const pid of own) own.add(parentOf.get(pid) ?? pid);

  // An IPC channel means that the parent is the supervisor, whose other children run the tunnel.
  const supervised = new Set(process.connected ? [process.ppid] : []);
  for (const parent of supervised) {
    for (const { pid, parentPid } of processes) {
      if (parentPid === parent && pid !== process.pid) supervised.add(pid);
    }
  }

  const named = processes.filter(
    (entry) => TUNNEL_PROGRAM.test(entry.name) || commandLine(entry).includes(scripts),
  );
  return new Set([...own, ...supervised, ...named.map(({ pid }) => pid)]);
}
