// Recompiles on every change, and restarts the gateway when the output changes.
import { execa } from 'execa';

await import('./build.mjs');
const run = execa({ stdio: 'inherit', preferLocal: true, reject: false });
await Promise.all([
  run`tsc --watch --preserveWatchOutput`,
  run`node --watch --watch-preserve-output dist/main.js serve`,
]);
