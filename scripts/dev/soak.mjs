// The ten-minute form of the fault tests.
import { execa } from 'execa';

await import('./build.mjs');
const options = { stdio: 'inherit', preferLocal: true, reject: false, env: { SOAK: 'long' } };
process.exitCode = (
  await execa('vitest', ['run', 'test/soak', '--maxWorkers=1'], options)
).exitCode;
