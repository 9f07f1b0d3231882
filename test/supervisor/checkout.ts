import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { installRoot } from '../../src/lib/install.js';
import { onCleanUp } from '../support/cleanup.js';
import { createSite } from '../support/site.js';

/** The compiled product plays the source, so that a build takes a moment. */
const BUILD = `import { cpSync } from 'node:fs'; cpSync('source', 'dist', { recursive: true });`;

/** A site whose `gatehouse` runs from a clone of a repository that the test commits to. */
export async function createCheckout() {
  const site = await createSite();
  const upstream = join(site.root, 'upstream');
  const clone = join(site.root, 'my cloné');
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = (cwd: string, ...args: string[]) =>
    execa('git', [...identity, ...args], { cwd, env: site.env, extendEnv: false });

  /** Each commit starts from what the clone runs, so a broken one does not linger. */
  async function publish(files: Record<string, string>) {
    await git(upstream, 'reset', '--hard', await head());
    return commit(files);
  }

  async function commit(files: Record<string, string>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(upstream, name)), { recursive: true });
      writeFileSync(join(upstream, name), content);
    }
    await git(upstream, 'add', '--all');
    await git(upstream, 'commit', '--message', `Change ${Object.keys(files)[0]}`);
    return (await git(upstream, 'rev-parse', 'HEAD')).stdout;
  }

  const head = async () => (await git(clone, 'rev-parse', 'HEAD')).stdout;

  cpSync(join(installRoot, 'dist'), join(upstream, 'source'), { recursive: true });
  for (const name of ['assets', 'migrations', 'config', 'package.json']) {
    cpSync(join(installRoot, name), join(upstream, name), { recursive: true });
  }
  await git(upstream, 'init');
  await commit({ 'scripts/dev/build.mjs': BUILD, '.gitignore': '/dist\n/node_modules\n' });
  await git(site.root, 'clone', upstream, clone);
  symlinkSync(join(installRoot, 'node_modules'), join(clone, 'node_modules'), 'junction');
  await execa(process.execPath, ['scripts/dev/build.mjs'], { cwd: clone });

  function cli(args: string[]) {
    const options = { env: site.env, extendEnv: false, reject: false };
    const child = execa(process.execPath, [join(clone, 'dist', 'main.js'), ...args], options);
    onCleanUp(() => {
      child.kill('SIGINT');
      return child;
    });
    return child;
  }
  return { ...site, cli, clone, publish, head };
}
