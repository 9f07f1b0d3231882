import type { Command } from 'commander';
import { GatewayDown } from '../owner/client.js';
import { loadSettings } from '../config/settings.js';
import { askInstance } from '../health/instance.js';
import { print } from '../lib/terminal.js';

export function define(command: Command): void {
  command
    .description('Restart the gateway with the current settings; jobs and the tunnel go on')
    .option('--tunnel', 'restart the tunnel too; a quick tunnel gets a new address')
    .action(restart);
}

async function restart(options: { tunnel?: boolean }): Promise<void> {
  const instance = await askInstance(
    loadSettings().home,
    options.tunnel ? 'restart-all' : 'restart',
  );
  if (!instance) throw new GatewayDown();
  print('The gateway has restarted.');
  if (instance.tunnel && instance.tunnel.state !== 'up') {
    print('The tunnel is connecting. "gatehouse status" shows how it goes.');
  }
}
