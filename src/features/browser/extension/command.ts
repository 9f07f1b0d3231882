import type { Command } from 'commander';
import { loadSettings } from '../../../config/settings.js';
import { openRecords } from '../../../owner/records.js';
import { writeExtension } from './pairing.js';
import { print, printJson } from '../../../lib/terminal.js';

interface Options {
  newKey?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Write the Chrome extension that shares your own tabs, paired with this Gatehouse')
    .option('--new-key', 'pair with a new key, which shuts out every earlier copy')
    .option('--json', 'print the folder as JSON')
    .action(pair);
}

async function pair({ newKey = false, json }: Options): Promise<void> {
  const settings = loadSettings();
  const folder = await writeExtension(settings, { newKey });
  const { journal, database } = openRecords(settings);
  journal.record({ kind: 'owner', tool: 'extension', arguments: { new_key: newKey } });
  database.close();

  if (json) return printJson({ folder });
  print(
    'The extension is ready. To load it in Chrome or Edge:',
    '',
    '  1. Open chrome://extensions and turn on "Developer mode".',
    '  2. Press "Load unpacked" and choose this folder:',
    `     ${folder}`,
    '  3. On a tab that you want to share, open the Gatehouse extension and press "Share".',
    '',
    'If it is loaded already, press its reload button instead.',
    'The folder holds a key for this computer: keep it to yourself.',
  );
}
