// Builds what changed, then runs the command in this process, so that signals reach it directly.
import { resolve } from 'node:path';

await import('./build.mjs');
// pnpm runs scripts in the checkout; a path that the owner types starts where they typed it.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
process.argv[1] = resolve(import.meta.dirname, '..', '..', 'dist', 'main.js');
await import('../../dist/main.js');
