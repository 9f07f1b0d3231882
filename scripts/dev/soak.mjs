// The long form of the soak: `pnpm soak [--kills N] [--seed N]`.
import { parseArgs } from 'node:util';
import { execa } from 'execa';

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '100' }, seed: { type: 'string', default: '1' } },
});
if (!Object.values(values).every((value) => /^[1-9]\d*$/.test(value))) {
  console.error('--kills and --seed each take a whole number from 1.');
  process.exit(2);
}

await import('./build.mjs');
const env = { SOAK: 'long', SOAK_KILLS: values.kills, SOAK_SEED: values.seed };
const options = { stdio: 'inherit', preferLocal: true, reject: false, env };
const files = ['test/soak/soak.test.ts', 'test/soak/faults.test.ts'];
process.exitCode = (await execa('vitest', ['run', ...files, '--maxWorkers=1'], options)).exitCode;
