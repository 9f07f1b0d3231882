import type { Command } from 'commander';
import { privatePaths } from '../config/home.js';
import { loadSettings } from '../config/settings.js';
import { Failure } from '../lib/failure.js';
import { isPrivate, makePrivate } from '../os/private-files.js';
import { print } from '../lib/terminal.js';

export function define(command: Command): void {
  command.description('Restrict .env and the state folder to your account').action(harden);
}

function harden(): void {
  const { home, envFile } = loadSettings();
  for (const path of privatePaths(home, envFile)) {
    if (isPrivate(path)) continue;
    makePrivate(path);
    if (!isPrivate(path)) {
      throw new Failure(
        'not_private',
        `${path} is on a disk that does not keep permissions. Move it to one that does, and set GATEHOUSE_HOME.`,
      );
    }
    print(`Restricted ${path}`);
  }
  print('Only you can open the settings and the state folder.');
}
