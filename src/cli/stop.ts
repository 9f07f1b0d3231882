import type { Command } from 'commander';
import { loadHome } from '../config/home.js';
import { stopAllJobs } from '../jobs/client-commands.js';
import { cancelRetries } from '../supervisor/service/attempt.js';
import { stopInstance } from '../supervisor/stop.js';
import { print } from '../lib/terminal.js';

export function define(command: Command): void {
  command.description('Stop the gateway, the tunnel and every job').action(stop);
}

async function stop(): Promise<void> {
  const home = loadHome();
  // Jobs outlive a gateway that crashed, so they are ended even if nothing else runs.
  const jobs = await stopAllJobs(home);
  if (jobs > 0) print(`Jobs ended: ${jobs}`);
  const wasRunning = await stopInstance(home);
  cancelRetries(home);
  print(wasRunning ? 'Gatehouse has stopped.' : 'Gatehouse was not running.');
}
