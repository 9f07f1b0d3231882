import type { Command } from 'commander';
import { defineDecision } from './decisions.js';

export function define(command: Command): void {
  defineDecision(
    command
      .description('Let a waiting call run, or list those that wait')
      .option('--for <time>', 'also allow the like of it for a time, such as 1h')
      .option('--always', 'also allow the like of it until you withdraw that'),
    'approved',
  );
}
