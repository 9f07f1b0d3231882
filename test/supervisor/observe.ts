import { existsSync, readFileSync } from 'node:fs';

export function answers(url: string) {
  return fetch(`${url}/healthz`, { signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

export function isAlive(pid: number | undefined) {
  try {
    process.kill(pid as number, 0);
    // In a container, nothing may be there to reap an orphan.
    return !existsSync('/proc') || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}
