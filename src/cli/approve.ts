import type { Command } from 'commander';
import { defineDecision } from './decisions.js';

export function define(command: Command): void {
  defineDecision(
    command.description('Let a waiting call run once, or list those that wait'),
    'approved',
  );
}
