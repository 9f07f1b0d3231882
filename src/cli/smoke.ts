import type { Command } from 'commander';
import { messageOf } from '../lib/failure.js';
import { print, printJson } from '../lib/terminal.js';
import { withRecords } from '../owner/records.js';
import { runSmoke, type SmokeStep } from './smoke/run.js';

export function define(command: Command): void {
  command
    .description('Check the whole flow as a real client would, leaving no grant behind')
    .option('--local', 'go straight to the gateway, not through the public address')
    .option('--json', 'print JSON')
    .action(smoke);
}

async function smoke(options: { local?: boolean; json?: boolean }): Promise<void> {
  const steps: SmokeStep[] = [];
  function report(step: SmokeStep): void {
    steps.push(step);
    if (!options.json)
      print(`${step.result.padEnd(7)} ${step.name}${step.detail ? `: ${step.detail}` : ''}`);
  }

  await withRecords((records, settings) =>
    runSmoke({ settings, records, report, local: options.local }),
  ).catch((error: unknown) => {
    if (steps.some(({ result }) => result === 'failed')) return;
    report({ name: 'reach the gateway', result: 'failed', detail: messageOf(error) });
  });
  const ok = steps.every(({ result }) => result !== 'failed');
  if (options.json) printJson({ ok, steps });
  else
    print(
      '',
      ok ? 'Gatehouse works.' : 'The check failed. "gatehouse doctor" looks for the cause.',
    );
  if (!ok) process.exitCode = 1;
}
