import type { Command } from 'commander';
import { Pause } from '../policy/pause.js';
import { print } from './output.js';
import { withHomeRecords } from './records.js';

export function define(command: Command): void {
  command.description('Accept calls again after a pause').action(() =>
    withHomeRecords(({ database, journal }) => {
      const pause = new Pause(database, journal);
      print(pause.set(false) ? 'Resumed. Calls run again.' : 'Gatehouse was not paused.');
    }),
  );
}
