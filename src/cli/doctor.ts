import type { Command } from 'commander';
import type { HealthResult } from '../health/registry.js';
import { examine } from './doctor/examine.js';
import { print, printJson, printTable } from '../lib/terminal.js';

export function define(command: Command): void {
  command
    .description('Find what is wrong, and say how to fix it')
    .option('--json', 'print one JSON object')
    .action(doctor);
}

async function doctor(options: { json?: boolean }): Promise<void> {
  const checks = await examine();
  const withState = (wanted: HealthResult['state']): HealthResult[] =>
    checks.filter(({ state }) => state === wanted);
  const [faults, warnings] = [withState('fault'), withState('warning')];
  if (faults.length > 0) process.exitCode = 1;
  if (options.json) return printJson({ ok: faults.length === 0, checks });

  // The worst comes last, where the eye rests.
  printTable([...withState('ok'), ...warnings, ...faults].flatMap(toRows));
  const isWell = faults.length + warnings.length === 0;
  print('', isWell ? 'All is well.' : `Faults: ${faults.length}. Warnings: ${warnings.length}.`);
}

function toRows({ state, name, summary, fix }: HealthResult): string[][] {
  const finding = [state === 'fault' ? 'FAULT' : state, name, summary];
  return fix ? [finding, ['', '', `Fix: ${fix}`]] : [finding];
}
