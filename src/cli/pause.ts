import type { Command } from 'commander';
import { Pause } from '../approvals/pause.js';
import { print } from '../lib/terminal.js';
import { withHomeRecords } from '../owner/records.js';

export function define(command: Command): void {
  command.description('Refuse every call until you resume; nobody is disconnected').action(() =>
    withHomeRecords(({ database, journal }) => {
      const pause = new Pause(database, journal);
      const state = pause.set(true) ? 'Paused.' : 'Already paused.';
      print(`${state} Every call is refused until "gatehouse resume". Running jobs go on.`);
    }),
  );
}
