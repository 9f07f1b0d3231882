import { execFileSync } from 'node:child_process';
import { compiler, projects } from './projects.mjs';

try {
  for (const project of projects) {
    // Standard output stays clean for commands that print JSON.
    execFileSync(process.execPath, [compiler, '--project', project], { stdio: ['ignore', 2, 2] });
  }
} catch {
  process.exit(1);
}
