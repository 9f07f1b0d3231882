import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Site } from './site.js';

/** A real repository in the workspace, with the given files as its first commit. */
export function createRepository(site: Site, name: string, files: Record<string, string> = {}) {
  const root = join(site.workspace, name);
  mkdirSync(root, { recursive: true });
  writeFileSync(join(site.user, '.gitconfig'), '[user]\nname = Owner\nemail = owner@example.com\n');
  const git = (...args: string[]) =>
    execFileSync('git', args, {
      cwd: root,
      env: site.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trimEnd();

  function write(contents: Record<string, string | Uint8Array>) {
    const entries = Object.entries(contents).map(([path, text]) => [join(name, path), text]);
    site.write(Object.fromEntries(entries));
  }

  function commit(contents: Record<string, string>, message = 'Change') {
    write(contents);
    git('add', '--force', '--all');
    git('commit', '--quiet', '--message', message);
  }

  /** A program that notes that it ran, and then does `rest`. */
  function program(path: string, rest = '') {
    const file = join(root, '.git', path);
    mkdirSync(join(file, '..'), { recursive: true });
    const log = join(root, '.git', 'ran').replaceAll('\\', '/');
    writeFileSync(file, `#!/bin/sh\necho ${path} >> "${log}"\n${rest}\n`, { mode: 0o755 });
    return file.replaceAll('\\', '/');
  }

  const read = (path: string) => readFileSync(join(root, path), 'utf8');
  const has = (path: string) => existsSync(join(root, path));
  const programsRun = () => (has('.git/ran') ? read('.git/ran').trim().split('\n') : []);

  git('init', '--quiet', '--initial-branch=main');
  if (Object.keys(files).length > 0) commit(files, 'First');
  return { name, root, git, write, commit, read, has, program, programsRun };
}
