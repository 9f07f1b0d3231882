import type { Command } from 'commander';
import { withControls } from './decisions.js';
import { print } from './output.js';

export function define(command: Command): void {
  command.description('Refuse every call until you resume; nobody is disconnected').action(() =>
    withControls(({ pause }) => {
      const state = pause.set(true) ? 'Paused.' : 'Already paused.';
      print(`${state} Every call is refused until "gatehouse resume". Running jobs go on.`);
    }),
  );
}
