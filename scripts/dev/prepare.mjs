// Builds for packing, and for installing from a git URL. A global install from git runs this
// with no dependencies present, so the compiler may have to be fetched, and types go unchecked.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compiler, projects, root } from './projects.mjs';

function fetchedCompiler() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const options = ['--global=false', '--yes', `--package=typescript@${devDependencies.typescript}`];
  // "*" asks only for the type packages that are there.
  return [process.env.npm_execpath, 'exec', ...options, '--', 'tsc', '--types', '*'];
}

const command = existsSync(compiler) ? [compiler] : fetchedCompiler();
for (const project of projects) {
  const args = [...command, '--noCheck', '--project', project];
  execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] });
}
