// Compiles the service, and each `web` folder: browser code with a tsconfig.json of its own.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '..', '..');
const compiler = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
const webProjects = readdirSync(join(root, 'src'), { recursive: true })
  .filter((path) => path.endsWith('tsconfig.json'))
  .map((path) => join(root, 'src', path));

try {
  for (const project of [root, ...webProjects]) {
    // Standard output stays clean for commands that print JSON.
    execFileSync(process.execPath, [compiler, '--project', project], { stdio: ['ignore', 2, 2] });
  }
} catch {
  process.exit(1);
}
