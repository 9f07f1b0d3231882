import type { Command } from 'commander';
import { readEnvFile } from '../config/env-file.js';
import { loadSettings, type Settings } from '../config/settings.js';
import { installService, uninstallService } from '../supervisor/service/service.js';
import { print, printError } from '../lib/terminal.js';

export function define(command: Command): void {
  command.description('Turn autostart on or off');
  command.command('install').description('Start now, and at every login').action(install);
  command
    .command('uninstall')
    .description('Stop and remove the service, keeping all data')
    .action(uninstall);
}

async function install(): Promise<void> {
  const settings = loadSettings();
  warnOfUnsavedSettings(settings);
  const { title, file, wasStarted } = await installService(settings);
  print(`Installed the ${title} (${file}).`);
  print(
    wasStarted
      ? 'Gatehouse is running, and autostart is on.'
      : 'Gatehouse was already running. The service takes over at your next login.',
  );
  if (settings.TUNNEL === 'quick') {
    print(
      'A quick tunnel gets a new address at every start. "gatehouse setup" makes one that lasts.',
    );
  }
}

async function uninstall(): Promise<void> {
  const settings = loadSettings();
  print(
    (await uninstallService(settings))
      ? `The service is removed. Your data stays in ${settings.home.root}.`
      : 'No service was installed.',
  );
}

function warnOfUnsavedSettings({ envFile }: Settings): void {
  const saved = readEnvFile(envFile);
  const unsaved = Object.keys(process.env)
    .filter((name) => name.startsWith('GATEHOUSE_') && name !== 'GATEHOUSE_HOME')
    .filter((name) => saved[name] !== process.env[name]);
  if (unsaved.length === 0) return;
  printError(`The service will not see ${unsaved.join(', ')}. It reads only ${envFile}.`);
}
