import type { Command } from 'commander';
import { withControls } from './decisions.js';
import { print } from './output.js';

export function define(command: Command): void {
  command.description('Accept calls again after a pause').action(() =>
    withControls(({ pause }) => {
      print(pause.set(false) ? 'Resumed. Calls run again.' : 'Gatehouse was not paused.');
    }),
  );
}
