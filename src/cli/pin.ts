import type { Command } from 'commander';
import { callAdmin } from '../owner/client.js';
import { loadSettings } from '../config/settings.js';
import type { WaitingPin } from '../oauth/consent/pending.js';
import { print, printJson, printTable } from '../lib/terminal.js';

export function define(command: Command): void {
  command
    .description('Show the PINs of waiting connection requests')
    .option('--json', 'print JSON')
    .action(showPins);
}

async function showPins(options: { json?: boolean }): Promise<void> {
  const pins = await callAdmin<WaitingPin[]>(loadSettings(), 'pins');
  if (options.json) return printJson(pins);
  if (pins.length === 0)
    return print('No request is waiting. Start connecting in your app, then run this again.');
  printTable([
    ['PIN', 'REQUEST', 'CLIENT', 'ANSWER GOES TO'],
    ...pins.map(({ pin, request, client, redirect }) => [
      pin,
      request,
      client,
      new URL(redirect).host,
    ]),
  ]);
  print('', 'Use the PIN whose request code is on the page in front of you.');
}
