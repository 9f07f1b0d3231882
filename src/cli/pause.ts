import type { Command } from 'commander';
import { Pause } from '../policy/pause.js';
import { print } from './output.js';
import { withHomeRecords } from './records.js';

export function define(command: Command): void {
  command.description('Refuse every call until you resume; nobody is disconnected').action(() =>
    withHomeRecords(({ database, journal }) => {
      const pause = new Pause(database, journal);
      const state = pause.set(true) ? 'Paused.' : 'Already paused.';
      print(`${state} Every call is refused until "gatehouse resume". Running jobs go on.`);
    }),
  );
}
