import type { Command } from 'commander';
import { Pause } from '../approvals/pause.js';
import { print } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

export function define(command: Command): void {
  command.description('Accept calls again after a pause').action(() =>
    withHomeRecords(({ database, journal }) => {
      const pause = new Pause(database, journal);
      print(pause.set(false) ? 'Resumed. Calls run again.' : 'Gatehouse was not paused.');
    }),
  );
}
