import type { Command } from 'commander';
import { loadSettings } from '../config/settings.js';
import { startGateway } from '../gateway/gateway.js';
import { print } from './output.js';

export function define(command: Command): void {
  command.description('Run the gateway alone, with no supervisor or tunnel').action(serve);
}

async function serve(): Promise<void> {
  const settings = loadSettings();
  const gateway = await startGateway(settings);
  print(`Gatehouse is ready at ${settings.resource}`);
  await new Promise((resolve) => {
    process.once('SIGINT', resolve);
    process.once('SIGTERM', resolve);
  });
  await gateway.stop();
}
