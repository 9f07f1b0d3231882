// The test commands: system packages, type check, linter, formatting, dead code, then the tests.
import { execa } from 'execa';
import { installSystemTools } from './install-tools.mjs';

const run = execa({ stdio: 'inherit', preferLocal: true, reject: false });

const skipped = await installSystemTools();
await import('./build.mjs');
const words = process.argv.slice(2);
const checks = words.includes('--tests-only')
  ? []
  : [['oxlint', '--type-aware', '--deny-warnings'], ['oxfmt', '--check'], ['knip']];
// A path picks its tests from every project, so that a slow suite can be run by name.
const hasPath = words.some((word) => /^(\.[\\/])?test\b/.test(word));
const options = words.filter(
  (word) => word !== '--tests-only' && !(hasPath && word.startsWith('--project=')),
);
for (const [program, ...args] of [...checks, ['vitest', 'run', ...options]]) {
  const { failed } = await run(program, args);
  if (!failed) continue;
  process.exitCode = 1;
  break;
}
for (const line of skipped) console.log(line);
