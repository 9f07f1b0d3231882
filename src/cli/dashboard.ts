import { join } from 'node:path';
import type { Command } from 'commander';
import { DashboardCredentials } from '../owner/credentials.js';
import { dashboardLink } from '../owner/client.js';
import { loadSettings } from '../config/settings.js';
import { print, printJson } from '../lib/terminal.js';
import { writePrivateFile } from '../os/private-files.js';
import { withHomeRecords } from '../owner/records.js';

interface DashboardOptions {
  open: boolean;
  signOut?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description('Open the dashboard with a one-time link')
    .option('--no-open', 'only print the link')
    .option('--sign-out', 'sign every browser out')
    .option('--json', 'print JSON')
    .action((options: DashboardOptions) => (options.signOut ? signOut : showLink)(options));
}

async function showLink(options: DashboardOptions): Promise<void> {
  const settings = loadSettings();
  const url = await dashboardLink(settings);
  if (options.json) return printJson({ url });
  print(url, 'This link signs in one browser, within ten minutes.');
  if (!options.open || !process.stdout.isTTY) return;
  // Every account can read a process's arguments, so the browser gets the link in a private file.
  const page = join(settings.home.root, 'open-dashboard.html');
  writePrivateFile(page, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`);
  const { default: open } = await import('open');
  await open(page).catch(() => print('No browser could be opened. Paste the link into one.'));
}

async function signOut({ json }: DashboardOptions): Promise<void> {
  await withHomeRecords(({ database }) => new DashboardCredentials(database).signOutAll());
  if (json) return printJson({ signedOut: true });
  print('Every browser is signed out of the dashboard.');
}
