import type { Command } from 'commander';
import { Pause } from '../approvals/pause.js';
import { matchJobsToPause } from '../jobs/client-commands.js';
import { print } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

export function define(command: Command): void {
  command.description('Accept calls and continue jobs after a pause').action(() =>
    withHomeRecords(async ({ database, journal }, home) => {
      const pause = new Pause(database, journal);
      const wasPaused = pause.set(false);
      print(wasPaused ? 'Resumed. Calls run again.' : 'Gatehouse was not paused.');
      const jobs = await matchJobsToPause(home, () => pause.isOn());
      if (wasPaused && jobs > 0) print(`Jobs continued: ${jobs}`);
    }),
  );
}
