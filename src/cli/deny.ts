import type { Command } from 'commander';
import { defineDecision } from './decisions.js';

export function define(command: Command): void {
  defineDecision(command.description('Refuse a waiting call'), 'denied');
}
