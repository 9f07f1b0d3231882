// The one test command: system packages, type check, linter, formatting, then the tests.
import { execa } from 'execa';
import { installSystemTools } from './install-tools.mjs';

const run = execa({ stdio: 'inherit', preferLocal: true, reject: false });

const skipped = await installSystemTools();
await import('./build.mjs');
const checks = [
  ['oxlint', '--type-aware', '--deny-warnings'],
  ['oxfmt', '--check'],
  ['knip'],
  ['vitest', 'run', ...process.argv.slice(2)],
];
for (const [program, ...args] of checks) {
  const { failed } = await run(program, args);
  if (!failed) continue;
  process.exitCode = 1;
  break;
}
for (const line of skipped) console.log(line);
