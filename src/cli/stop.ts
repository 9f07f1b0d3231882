import type { Command } from 'commander';
import { loadSettings } from '../config/settings.js';
import { stopInstance } from '../supervisor/stop.js';
import { print } from './output.js';

export function define(command: Command): void {
  command.description('Stop the gateway, the tunnel and every job').action(stop);
}

async function stop(): Promise<void> {
  const wasRunning = await stopInstance(loadSettings().home);
  print(wasRunning ? 'Gatehouse has stopped.' : 'Gatehouse was not running.');
}
