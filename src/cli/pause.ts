import type { Command } from 'commander';
import { Pause } from '../approvals/pause.js';
import { matchJobsToPause } from '../jobs/client-commands.js';
import { print } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

export function define(command: Command): void {
  command.description('Refuse every call and suspend every job until you resume').action(() =>
    withHomeRecords(async ({ database, journal }, home) => {
      const pause = new Pause(database, journal);
      const state = pause.set(true) ? 'Paused.' : 'Already paused.';
      print(`${state} Every call is refused until "gatehouse resume".`);
      const jobs = await matchJobsToPause(home, () => pause.isOn());
      if (jobs > 0) print(`Jobs suspended: ${jobs}`);
    }),
  );
}
